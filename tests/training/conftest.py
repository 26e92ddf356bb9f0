import pytest
import tiny


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return tiny.backbone_in(tmp_path_factory.mktemp("backbone"))
