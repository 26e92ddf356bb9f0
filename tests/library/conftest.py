from library.fixtures import editor, library, path, sam, session  # noqa: F401
