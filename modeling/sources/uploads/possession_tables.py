"""Tables with a row for each possession and its ten players: our own, or sportsdataverse's.

They name their games by id, so the results must be in the workspace or in the same import. They hold no
box scores, and a player's minutes are his share of the game's possessions.
"""

import re

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.tables import DEFENSE, OFFENSE, offense_lead
from modeling.sources.batch import Batch
from modeling.sources.identity.context import Context
from modeling.sources.identity.franchises import franchise_ids
from modeling.sources.identity.player_matching import identify_players
from modeling.sources.nba import facts as nba_facts
from modeling.sources.tables import cells
from modeling.sources.tables.layouts import Layout
from modeling.sources.tables.sheets import Sheet, some_of
from modeling.sources.uploads.game_logs import OVERTIME_MINUTES
from modeling.sources.uploads.game_tables import games_by_key
from modeling.sources.uploads.side_tables import AWAY, HOME, read_sites

PLAYERS = OFFENSE + DEFENSE
PLAYER_NAMES = [f"{slot}_name" for slot in PLAYERS]  # where they stand beside ids
MOST_POINTS = 20  # in one possession
SIGNS = {HOME: 1.0, AWAY: -1.0}  # of `home_offense`
_SLOT_HEADINGS = ("{side}_player_{number}", "{side}_p{number}", "{side}_{number}")
_ID_HEADINGS = (*(f"{heading}_id" for heading in _SLOT_HEADINGS), "{side}_player_id_{number}", "{side}_id_{number}")
_NAME_HEADINGS = (*(f"{heading}_name" for heading in _SLOT_HEADINGS), "{side}_player_name_{number}")


def _slot_aliases(slot: str, headings: tuple[str, ...]) -> str:
    side, _, number = slot.partition("_")
    words = (side[:3], side, side.replace("se", "sive"), side.replace("se", "ce"), side[0])
    return " ".join(heading.format(side=word, number=number) for heading in headings for word in words)


_ALIASES = {
    **{slot: _slot_aliases(slot, _ID_HEADINGS + _SLOT_HEADINGS + _NAME_HEADINGS) for slot in PLAYERS},
    **{f"{slot}_name": _slot_aliases(slot, _NAME_HEADINGS + _SLOT_HEADINGS) for slot in PLAYERS},
    "offense_points": "offense_points points off_points pts off_pts points_scored",
    "defense_points": "defense_points def_points def_pts",
    "offense_team": "offense_team_id off_team_id offensive_team_id offense_team off_team offensive_team "
    "possession_team poss_team",
    "home_offense": "home_offense is_home_offense home_on_offense offense_is_home off_is_home off_home home_poss "
    "home_possession",
    "possession_number": "possession_number possession_id poss_id poss_num poss_number",
    "period": "period quarter",
}
_OPTIONAL = ("possession_number", "period", "defense_points", "single_lineup", "count_as_possession")
_SIDE = (("home_offense",), ("offense_team",))
POSSESSIONS = Layout(
    "a table of possessions",
    ("game_id", *PLAYERS, "offense_points"),
    (*_OPTIONAL, *PLAYER_NAMES),
    _SIDE,
    _ALIASES,
    bulk=True,
)
LISTED_POSSESSIONS = Layout(
    "a table of possessions with lineups as lists",
    ("game_id", "offense", "defense", "offense_points"),
    _OPTIONAL,
    _SIDE,
    _ALIASES,
    bulk=True,
)


def parse_possessions(sheet: Sheet, context: Context, known: pd.DataFrame) -> Batch:
    keys, games = cells.game_keys(sheet["game_id"]), games_by_key(known)
    games = games[games.index.isin(pd.unique(keys))]
    if games.empty:
        raise CourtspaceError(
            "none of its games is known. Import it together with a schedule that has game_id, game_date, "
            "home_team_id, away_team_id, home_pts and away_pts"
        )
    league, game = games.league.iloc[-1], games.index.get_indexer(keys)
    sheet.skip(game < 0, "is no game in the schedule or the workspace", "game_id")
    games = games.reset_index(drop=True).drop(columns=["league", "stored"])
    game_of_row = games.iloc[game].set_axis(sheet.raw.index)
    rows = _read_rows(sheet, game_of_row, league, context).assign(game=game)
    players = identify_players(sheet, _on_the_floor(sheet, game_of_row, rows.home_offense), context, known)
    rows[OFFENSE], rows[DEFENSE] = np.sort(players.ids[:, :5]), np.sort(players.ids[:, 5:])
    _note_teammates_of_one_name(sheet, rows, players.names)
    if rows.possession_number.any():
        sheet.skip(rows.duplicated(), "it repeats an earlier row")
    rows = rows[sheet.kept].sort_values(["game", "period", "possession_number"], kind="stable")
    misread = rows.game[rows[["single_lineup", "counted"]].isna().any(axis=1)]
    rows = _fold_uncounted(rows.astype({"single_lineup": bool, "counted": bool}).reset_index(drop=True))
    reasons = _check(rows, games)
    reasons[misread.unique()] = "a possession has a flag that is neither yes nor no"
    rows = rows[reasons.to_numpy()[rows.game] == ""]
    rows = rows.astype(dict.fromkeys(rows.columns.drop("single_lineup"), int))
    rows = rows.assign(possession_number=rows.groupby("game").cumcount() + 1, offense_lead=offense_lead(rows))
    played = _player_games(rows, games, league)
    tables = {
        "games": games[reasons == ""].assign(source="possessions", has_lineups=True, revised_at=pd.NaT),
        "possessions": rows.assign(game_id=games.game_id.to_numpy()[rows.game]).drop(columns="game"),
        "player_games": played,
        "players": nba_facts.players(
            {player: players.names.get(player, "") for player in played.player_id.unique().tolist()}, league
        ),
        "player_corrections": players.corrections,
        "import_problems": games.assign(reason=reasons).loc[reasons != "", ["game_id", "reason"]],
    }
    return Batch(league, tables)


def _read_rows(sheet: Sheet, games: pd.DataFrame, league: str, context: Context) -> pd.DataFrame:
    """Numbers, with NaN where a cell cannot be read. The first such cell of each game is reported."""

    def checked(column: str, values: np.ndarray, why: str) -> np.ndarray:
        unread = pd.Series(np.isnan(values) & sheet.kept, games.index)
        if unread.any():
            sheet.report(unread & (unread.groupby(games.game_id).cumsum() == 1), why, column)
        return values

    def count(column: str, otherwise: int) -> np.ndarray | int:
        return checked(column, cells.numbers(sheet[column]), "is no whole number") if column in sheet else otherwise

    def flag(column: str) -> np.ndarray:
        return checked(column, np.where(sheet[column].isna(), 1, cells.flags(sheet[column])), "is neither yes nor no")

    if "home_offense" in sheet:
        sign = read_sites(sheet, "home_offense").map(SIGNS).astype(float)
        sign = sign.mask(np.abs(given := cells.decimals(sheet["home_offense"])) == 1, given)
        home_offense = checked("home_offense", sign.to_numpy(), "does not say which side has the ball")
    else:
        home_offense = checked("offense_team", _sides(sheet, games, league, context), "is neither team of its game")
    # Possessions that have codes in place of numbers stay in the file's order.
    numbered = np.isfinite(cells.numbers(sheet["possession_number"])).any()
    columns = {
        "home_offense": home_offense,
        "offense_points": count("offense_points", 0),
        "defense_points": count("defense_points", 0),
        "period": count("period", 1),
        "possession_number": count("possession_number", 0) if numbered else 0,
        "single_lineup": flag("single_lineup"),
        "counted": flag("count_as_possession"),
    }
    return pd.DataFrame(columns, sheet.raw.index)


def _sides(sheet: Sheet, games: pd.DataFrame, league: str, context: Context) -> np.ndarray:
    """1 where the team with the ball is its game's home side, -1 where it is the other, and NaN for neither or both."""
    rows = games[["game_date", "home_team_id", "away_team_id"]].assign(team=cells.id_texts(sheet["offense_team"]))
    cases = rows.drop_duplicates(ignore_index=True)
    meant = {text: context.teams.called(text) for text in cases.team.unique()}
    official = np.full(len(cases), np.nan) if league == "other" else franchise_ids(cases.team, league, cases.game_date)
    signs = []
    for case, franchise in zip(cases.itertuples(), official):
        teams = meant[case.team] if np.isnan(franchise) else {franchise}
        at_home, away = case.home_team_id in teams, case.away_team_id in teams
        side = case.team if at_home == away else HOME if at_home else AWAY  # the cell itself may say home or away
        signs.append(SIGNS.get(side, np.nan))
    return rows.merge(cases.assign(sign=signs), how="left").sign.to_numpy(float)


def _on_the_floor(sheet: Sheet, games: pd.DataFrame, home_offense: pd.Series) -> list[pd.DataFrame]:
    """For each of the ten places: every row's `cell` and `name` there, with the season, date and `team_id`."""
    if sheet.layout is LISTED_POSSESSIONS:
        columns = [column for side in ("offense", "defense") for column in _split_lineups(sheet[side])]
    else:
        columns = [sheet[slot] for slot in PLAYERS]
    facts = games[["season", "game_date"]]
    places = []
    for slot, column in zip(PLAYERS, columns):
        at_home = home_offense.where(sheet.kept) * (1 if slot in OFFENSE else -1)
        team_id = games.home_team_id.where(at_home > 0, games.away_team_id.where(at_home < 0))
        holds_ids = bool(re.search(r"(?i)id[\W_]*\d?$", str(column.name)))
        places.append(facts.assign(team_id=team_id, cell=column, name=sheet[f"{slot}_name"], holds_ids=holds_ids))
    return places


def _note_teammates_of_one_name(sheet: Sheet, rows: pd.DataFrame, names: dict[int, str]) -> None:
    fives = np.vstack([rows[OFFENSE], rows[DEFENSE]])  # each is sorted
    twice = np.unique(fives[:, 1:][np.diff(fives) == 0]).astype(int)
    if shared := [names[player] for player in twice if player in names]:
        sheet.notes.append(
            f"Teammates of one name cannot be told apart: {some_of(shared)}. Games in which both are on the floor lose "
            "their lineups, and in the others they count as one player. Give them ids, or names that differ."
        )


def _split_lineups(lineups: pd.Series) -> list[pd.Series]:
    """Five columns from lists. Spaces part the players only where no other mark does, since names have them too."""
    text = lineups.astype("str").str.strip("[]{}() ")
    marks = r"\s*[,;|]\s*" if text.str.contains("[,;|]").any() else r"\s+"
    parts = text.str.split(marks, expand=True, regex=True)
    five = parts.reindex(columns=range(5)).astype("str").mask(parts.notna().sum(axis=1) != 5)
    return [five[place].str.strip("'\"") for place in range(5)]


def _fold_uncounted(rows: pd.DataFrame) -> pd.DataFrame:
    """A row that is no possession gives its points to the one before, which other players may have been in."""
    counted = rows.pop("counted")
    place = rows.index.to_series().where(counted).groupby(rows.game)
    owner = place.ffill().fillna(place.bfill()).dropna().astype(int)
    extra = rows[~counted & rows.index.isin(owner.index) & (rows.offense_points + rows.defense_points > 0)]
    for row in extra.itertuples():
        at, points = owner[row.Index], [row.offense_points, row.defense_points]
        same_side = rows.home_offense[at] == row.home_offense
        rows.loc[at, ["offense_points", "defense_points"]] += points if same_side else points[::-1]
        rows.loc[at, "single_lineup"] = False
    return rows[counted]


def _check(rows: pd.DataFrame, games: pd.DataFrame) -> pd.Series:
    def count(values: np.ndarray | pd.Series) -> np.ndarray:
        return np.bincount(rows.game, values, len(games))

    players, points = rows[PLAYERS].to_numpy(), rows[["offense_points", "defense_points"]].to_numpy()
    by_side = np.where(rows.home_offense.to_numpy()[:, None] > 0, points, points[:, ::-1])
    whole = (np.diff(np.sort(players)) > 0).all(1) & (players > 0).all(1)
    unreadable = rows.drop(columns=PLAYERS).isna().any(axis=1) | (points > MOST_POINTS).any(1) | (rows.period > 99)
    checks = {
        "a possession's side, period or points cannot be read": count(unreadable) > 0,
        "a possession does not have ten different players": count(~whole) > 0,
        "its possessions do not add up to the final score": (count(by_side[:, 0]) != games.home_points)
        | (count(by_side[:, 1]) != games.away_points),
    }
    return pd.Series(np.select(list(checks.values()), list(checks), ""))


def _player_games(rows: pd.DataFrame, games: pd.DataFrame, league: str) -> pd.DataFrame:
    by_game, sides = rows.groupby("game"), np.repeat([1, -1], 5)
    minutes = nba_facts.regulation_minutes(league) + OVERTIME_MINUTES * (by_game.period.transform("max") - 4).clip(
        lower=0
    )
    on_floor = pd.DataFrame(
        {
            "game": rows.game.to_numpy().repeat(10),
            "home": np.outer(rows.home_offense, sides).ravel() > 0,
            "player_id": rows[PLAYERS].to_numpy().ravel(),
            "starter": (rows.possession_number == 1).to_numpy().repeat(10),
            "seconds": (60 * minutes / by_game.period.transform("size")).to_numpy().repeat(10),
            "plus_minus": np.outer(rows.offense_points - rows.defense_points, sides).ravel(),
        }
    )
    table = on_floor.groupby(["game", "home", "player_id"], as_index=False).sum()
    game = games.iloc[table.pop("game")].set_axis(table.index)
    team = game.home_team_id.where(table.pop("home"), game.away_team_id)
    return table.assign(game_id=game.game_id, team_id=team, starter=table.starter > 0, seconds=table.seconds.round(2))
