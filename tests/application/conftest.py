from library.fixtures import cheap_passphrases  # noqa: F401
