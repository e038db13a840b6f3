import pytest
from uploads import Desk


@pytest.fixture
def desk(empty):
    return Desk(empty)
