import pytest

HARBOR = """{
  "materials": { "wood": "m/wood.dh-mat" },
  "objects": [
    // The way in.
    { "$type": "boxBrush", "id": "b1", "name": "gate", "position": [0, 1, 0], "size": [3, 2, 1] },
    { "$type": "boxBrush", "id": "b2", "name": "pier", "position": [4, 0, 0], "size": [8, 1, 2] },
    { "$type": "sound", "id": "s1", "name": "bell", "position": [0, 5, 0] } // at noon
  ]
}
"""


@pytest.fixture
def harbor():
    return HARBOR
