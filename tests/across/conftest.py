"""What must hold across every page, command and export, whichever feature it belongs to."""

from agreement.conftest import api, library, made_up_models, observer  # noqa: F401
from library.fixtures import sam  # noqa: F401
from week.stand_ins import desk  # noqa: F401
