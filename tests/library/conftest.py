from library.fixtures import cheap_passphrases, editor, library, path, sam, session  # noqa: F401
