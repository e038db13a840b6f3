"""Made-up teams and players."""

from itertools import product

import numpy as np
import pandas as pd

# Five to a division, three divisions to a conference.
TEAMS = """
ALD Alderport Anchors #1F5FA8, BRK Brackwater Herons #2A9D8F, CIN Cinder Falls Smiths #C1440E,
DUN Dunmere Otters #7B5E3B, ELM Elmstead Owls #4C7A34, FAR Farrow Bay Gulls #4F86C6,
GLE Glenharrow Stags #8C2F39, HOL Hollowick Lanterns #E0A100, IVY Ivybridge Foxes #E4572E,
JUN Juniper Flats Hares #6A8E3F, KES Kestrel Point Pilots #264E86, LAR Larkmoor Pipers #8E5BA6,
MAR Marrowgate Wardens #5C6770, NOR Northwick Narwhals #00838F, OAK Oakhollow Badgers #6D4C41,
PEM Pembrook Comets #D1495B, QUA Quarry Hill Masons #8D8741, RED Redmarsh Cranes #B3261E,
SAL Saltmere Sailors #0F7BBF, THO Thornfield Ravens #4A3F78, UMB Umber Ridge Rams #A9641C,
VAL Valecrest Vipers #2E7D32, WES Westerfell Wolves #546E7A, XAN Xanthe Springs Suns #F08A00,
YAR Yarrow Creek Elk #9C6B30, ZEP Zephyr Coast Kites #00A0B0, ASH Ashgrove Embers #D84315,
BLU Bluewater Marlins #1565C0, COP Copperline Miners #B26A3B, DRI Driftwood Pelicans #C2407F
"""
DIVISIONS = ["Harbor", "Lakes", "Highland", "Prairie", "Canyon", "Coast"]
FIRST = """Aaron Andrés Bastien Caleb Dario Desmond Eli Émile Felix Gideon Hugo Idris Ivan Jalen Jonas Kenji Kofi Lars
Luka Malik Mateo Milo Nico Noel Omar Oskar Pavel Quentin Rafael Rémy Silas Soren Tariq Theo Tomás Uri Viktor Wes
Yusuf Zane"""
STEMS = "Ash Bel Brack Cald Dun Eld Fair Gar Hal Jor Kel Lind Mar Nor Ock Pen Quar Ros Stan Thal Vand Wex"
ENDINGS = "avić berry bourne dane ford gren holt ington lake mere quist rick stead vane wick worth"


def team_table(count: int) -> pd.DataFrame:
    """Describe the first `count` teams, divided evenly among the conferences and divisions."""
    entries = [entry.split() for entry in TEAMS.split(",")][:count]
    division = np.arange(count) * len(DIVISIONS) // count
    return pd.DataFrame(
        {
            "team_id": np.arange(count) + 1,
            "abbreviation": [entry[0] for entry in entries],
            "name": [" ".join(entry[1:-1]) for entry in entries],
            "conference": np.where(np.arange(count) < count // 2, "East", "West"),
            "division": np.array(DIVISIONS)[division],
            "color": [entry[-1] for entry in entries],
        }
    )


def player_names(count: int, rng: np.random.Generator) -> list[str]:
    """Draw names, which all differ as long as the combinations last."""
    names = [
        f"{first} {stem}{ending}" for first, stem, ending in product(FIRST.split(), STEMS.split(), ENDINGS.split())
    ]
    return [names[index] for index in np.resize(rng.permutation(len(names)), count)]
