from library.fixtures import cheap_passphrases  # noqa: F401
from week.stand_ins import desk  # noqa: F401
