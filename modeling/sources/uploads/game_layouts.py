"""The headings under which tables give results, lines and forecasts.

Kaggle's ``games.csv``, a Basketball-Reference schedule and sportsdataverse's are `GAMES` under other headings.
"""

from modeling.sources.identity.mentions import team_columns
from modeling.sources.tables.layouts import Layout

SIDE_WORDS = {
    "home": ["home", "host", "h", "local"],
    "away": ["away", "visitor", "visiting", "visitors", "road", "guest", "a", "v"],
}
OPPONENT_WORDS = ["opponent", "opp", "opposing"]
# In these, {} stands for a word for the side.
FULL_NAMES = "{}_display_name {}_team_display_name {}_full_name {}_team_full_name"
NAMES = "{}_team_name {}_name {}_team {}/neutral team_{} team_name_{}"
ABBREVIATIONS = "{}_team_abbreviation {}_abbr {}_abbreviation {}_team_abbr team_abbreviation_{} {}_team_tricode"
CITIES = "{}_location {}_team_location {}_team_city {}_city {}_market"
IDS = "{}_team_id {}_id team_id_{} id_{} {}_team_code {}_code code_{} {}_club_code {}_club_id {}_team_espn_id"
POINTS = "{}_points {}_pts {}_score pts_{} score_{} points_{} {}_team_score {}_team_points {}_final_score {}_final"
ODDS = "moneyline_{} {}_moneyline {}_ml ml_{} odds_{} {}_decimal_odds {}_american_odds {}_price {}_team_moneyline"
SPREADS = "spread_{} {}_spread {}_line {}_point_spread {}_team_spread {}_handicap {}_closing_spread"


def _headings(patterns: str, words: list[str]) -> str:
    return " ".join(pattern.format(word) for pattern in patterns.split() for word in words)


def team_aliases(team: str, words: list[str]) -> dict[str, str]:
    """A team is shown by its fullest name. Its id and its shorter names are read beside that."""
    bare = " ".join(word for word in words if len(word) > 1 and word != "local")
    names = f"{_headings(NAMES, words)} {bare}"
    return {
        team: f"{_headings(FULL_NAMES, words)} {names} {_headings(f'{ABBREVIATIONS} {CITIES} {IDS}', words)}",
        f"{team}_id": _headings(IDS, words),
        f"{team}_nickname": names,
        f"{team}_city": _headings(CITIES, words),
        f"{team}_abbreviation": _headings(ABBREVIATIONS, words),
    }


def _opposites(first: str, second: str) -> tuple[tuple[str, str], ...]:
    return tuple(zip((first, *team_columns(first)), (second, *team_columns(second))))


FACT_ALIASES = {
    "date": "game_date game_date_est date match_date gameday date_game game_date_time_est date_time game_date_time "
    "day start_time start_date commence_time tip_off tip_off_time scheduled date_utc date_time_utc start_time_utc "
    "game_date_utc game_date_time_utc game_time_utc timestamp game_time",
    "game_id": "game_id match_id event_id",
    "game_type": "season_type game_type type stage phase season_phase season_stage",
    "playoffs": "playoffs playoff is_playoffs is_playoff postseason is_postseason playoff_game is_playoff_game "
    "playoff_flag",
    "exhibition": "preseason is_preseason exhibition is_exhibition",
    "competition": "type_abbreviation",
    "neutral": "neutral_site is_neutral is_neutral_site neutral_court neutral_venue neutral_location neutral_game",
    "status": "game_status_text status_type_name status game_status match_status status_name status_text "
    "status_type_description status_description game_state",
    "completed": "status_type_completed completed is_completed is_final finished is_finished played",
    "forecaster": "model forecaster",
}
FACTS = ("game_id", "game_type", "playoffs", "neutral", "status", "completed", "exhibition", "competition", "notes")

ALIASES = FACT_ALIASES | {
    "score": "result score final_score final",
    "probability": "home_win_probability home_win_prob home_probability home_prob p_home prob_home p_home_win "
    "home_team_win_probability home_win_pct win_probability prob forecast",
    "venue": "site location venue",
    "whos_favored": "whos_favored whos_favoured",
}
for _side, _words in SIDE_WORDS.items():
    ALIASES |= team_aliases(_side, _words)
    for _part, _patterns in (("points", POINTS), ("odds", ODDS), ("spread", SPREADS)):
        ALIASES[f"{_side}_{_part}"] = _headings(_patterns, _words)
ALIASES["home_spread"] += " spread point_spread closing_spread spread_close"

_KEY = ("date", "home", "away")
_TEAMS = (*team_columns("home"), *team_columns("away"))
_PRICES = ("home_odds", "away_odds")
_OUTSIDE = (("home_spread",), _PRICES, ("probability",), ("away_spread",))

GAMES = Layout(
    "a table of games",
    required=_KEY,
    one_of=(("home_points", "away_points"), ("score",), ("home_away_score",), ("away_home_score",), *_OUTSIDE),
    optional=(*_TEAMS, *FACTS, "venue", "forecaster"),
    aliases=ALIASES,
    scores_after={"home_points": "home", "away_points": "away"},
    opposites=_opposites("home", "away"),
)
BETTING_LINES = Layout(
    "betting lines",
    required=(*_KEY, "whos_favored", "home_spread"),
    optional=(*_PRICES, *_TEAMS),
    aliases=ALIASES,
    opposites=GAMES.opposites,
    suggested=False,
)
BY_GAME_ID = Layout(
    "lines or forecasts by game id", ("game_id",), ("forecaster", "whos_favored"), _OUTSIDE, ALIASES, suggested=False
)

# The first team is at home in all of FiveThirtyEight's files that do not say which is.
FIVETHIRTYEIGHT_MODELS = {
    "prob1": "FiveThirtyEight",
    "elo_prob1": "FiveThirtyEight Elo",
    "carmelo_prob1": "FiveThirtyEight CARMELO",
    "raptor_prob1": "FiveThirtyEight RAPTOR",
}
FIVETHIRTYEIGHT = Layout(
    "FiveThirtyEight's forecasts",
    required=_KEY,
    one_of=tuple((column,) for column in FIVETHIRTYEIGHT_MODELS),
    optional=("home_points", "away_points", "neutral", "playoff_round"),
    aliases={
        "home": "team1",
        "away": "team2",
        "home_points": "score1",
        "away_points": "score2",
        "playoff_round": "playoff",
    },
    suggested=False,
)

_SIDE_ALIASES = FACT_ALIASES | team_aliases("team", ["team"]) | team_aliases("opponent", OPPONENT_WORDS)
_SIDE_ALIASES |= {
    "team": f"name1 team1_name team1 {_SIDE_ALIASES['team']} school tm winner winning_team w_team w_team_id",
    "opponent": f"name2 team2_name team2 {_SIDE_ALIASES['opponent']} loser losing_team l_team l_team_id",
    "team_id": f"team1_id {_SIDE_ALIASES['team_id']} winner_id w_team_id",
    "opponent_id": f"team2_id {_SIDE_ALIASES['opponent_id']} loser_id l_team_id",
    "site": "is_home is_home1 team1_is_home team1_home team_home_away home_away home_or_away home_road h/a h/a/n "
    "home_game at_home game_location w_loc winner_location site home location venue side",
    "points": "team1_score team1_points team1_pts score1 team_score team_points team_pts points pts points_for "
    "winner_score winner_points winner_pts w_score tm score",
    "opponent_points": "team2_score team2_points team2_pts score2 "
    f"{_headings(POINTS, OPPONENT_WORDS)} points_against loser_score loser_points loser_pts l_score",
    "score": "result final_score",
    "spread": "team1_spread team_spread spread point_spread",
    "odds": "team1_moneyline team_moneyline moneyline ml odds",
    "opponent_odds": f"team2_moneyline {_headings(ODDS, OPPONENT_WORDS)}",
    "probability": "team1_winprob team1_win_probability team1_prob prob1 team_win_probability "
    "team_win_prob win_probability win_prob forecast",
}
_OPPONENT = ("opponent", "opponent_points", "opponent_odds", *team_columns("team"), *team_columns("opponent"))
SIDES = Layout(
    "a table with a row for each team",
    required=("date", "team", "site"),
    one_of=(("points",), ("score",), ("spread",), ("odds",), ("probability",)),
    optional=(*_OPPONENT, *FACTS, "forecaster"),
    aliases=_SIDE_ALIASES,
    opposites=_opposites("team", "opponent"),
    last_resort=True,
)

# Kaggle's college results number their days from a date that only its file of seasons gives.
DAY_NUMBERS = Layout(
    "Kaggle's results by day number",
    required=("season", "day_number", "team", "opponent", "site", "points", "opponent_points"),
    aliases=_SIDE_ALIASES | {"day_number": "day_num"},
    suggested=False,
)
SEASON_STARTS = Layout("Kaggle's seasons", ("season", "day_zero"), suggested=False)
