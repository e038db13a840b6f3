"""Storing games. Of the copies of one game the best is kept, and the others only fill in a box score that it lacks."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from modeling.errors import CourtspaceError
from modeling.schema.tables import LEAGUES, Tables
from modeling.sources.batch import Reading
from modeling.store import copies, identities
from modeling.store.copies import STORED
from modeling.store.imports import ImportReport, Journal
from modeling.store.inputs import mark_stale
from modeling.store.rows import among, insert
from modeling.store.schema import unpack_possessions
from modeling.store.workspace import Connection, Workspace

PER_GAME = ("games", "possessions", "player_games", "team_games", "import_problems")
SIMULATED = ("outside_numbers", "true_players", "true_games", "true_shifts")
AMONG_IDS = "game_id IN (SELECT unnest(?::TEXT[]))"  # Its parameter is a list of game ids.


def store_simulation(workspace: Workspace, tables: Tables, settings: str) -> None:
    """Make a simulated league the workspace's content, in place of any earlier one."""
    with workspace.write() as db:
        _claim_league(db, workspace, "simulated")
        unpack_possessions(db)
        db.execute("UPDATE workspace SET simulation = ?", [settings])
        for name in (*PER_GAME, *SIMULATED, "teams", "players"):
            db.execute(f"DELETE FROM {name}")
            if name in tables:
                insert(db, name, tables[name])
        mark_stale(db)


def store_games(workspace: Workspace, reading: Reading, keep: bool = True) -> ImportReport:
    """Merge real games and outside forecasts into the workspace, in one transaction. Without `keep`, only report."""
    report = ImportReport(
        files=[asdict(file) for file in reading.files],
        skipped=[vars(row) for row in reading.skipped],
        notes=list(reading.notes),
    )
    with_rows = [batch for batch in reading.batches if any(len(table) for table in batch.tables.values())]
    batches = [batch.tables for batch in with_rows]
    leagues = sorted({batch.league for batch in with_rows})
    if len(leagues) > 1:
        named = " and ".join(LEAGUES[league] for league in leagues)
        raise CourtspaceError(f"These files hold teams of {named}, and one workspace holds one league.")
    if not leagues:
        return report

    report.league = leagues[0]
    with workspace.write(keep) as db:
        _claim_league(db, workspace, report.league, lasting=bool(reading.every("games")))
        journal = Journal(db)
        for schedule in reading.every("schedule"):
            db.execute("DELETE FROM schedule WHERE season IN (SELECT unnest(?::TEXT[]))", [list(set(schedule.season))])
            insert(db, "schedule", schedule, "INSERT OR REPLACE")
        for corrections in reading.every("team_corrections"):
            identities.correct_teams(db, corrections, journal)
        if reading.every("games"):
            _GameMerge(db, batches, report.league, journal).carry_out(report)
        _settle_identities(db, reading, journal)
        db.execute(
            "UPDATE games SET neutral = true "
            "WHERE game_id IN (SELECT game_id FROM schedule WHERE neutral) AND NOT neutral"
        )
        if reading.every("import_problems"):
            _list_problems(db, batches, report)
        if outside := reading.every("outside_numbers"):
            _merge_outside(db, pd.concat(outside), report)
        journal.close(report)
        identities.remember(db, reading.teams, reading.player_links)
        if report.changes:
            mark_stale(db)
        report.stale_runs = db.execute("SELECT count(*) FROM runs WHERE stale").fetchall()[0][0]
    return report


def _claim_league(db: Connection, workspace: Workspace, league: str, lasting: bool = True) -> None:
    """Refuse a league other than the workspace's. An empty workspace takes the league on, if the claim is `lasting`.

    Lines or fixtures without any game make no lasting claim.
    """
    ((held,),) = db.execute("SELECT league FROM workspace").fetchall()
    if held is None:
        db.execute("UPDATE workspace SET league = ?", [league if lasting else None])
    elif held != league:
        why = "simulated and real games never mix" if "simulated" in (held, league) else "a workspace holds one league"
        raise CourtspaceError(
            f"{workspace.path.name} holds games of {LEAGUES[held]}, these are of {LEAGUES[league]}, and {why}. "
            "Use another workspace, with --db or on the Data page."
        )


def _settle_identities(db: Connection, reading: Reading, journal: Journal) -> None:
    """Correct teams and players. This follows the merge, since one table can correct the players of another."""
    for corrections in reading.every("team_corrections"):
        identities.describe_corrected_teams(db, corrections)
    for corrections in reading.every("player_corrections"):
        identities.correct_players(db, corrections, journal)
    identities.drop_unused(db)


class _GameMerge:
    """Merges the games of some batches with those that are stored. `carry_out` gives the steps.

    Attributes:
        copies: Every copy of the incoming games, stored or not, as `copies.gather` lists them.
        stored_copies: Those of them that are in the workspace.
        winners: The best copy of each game, indexed by game id.
        batches: The tables of each batch, by its number. Stored games that must be written again join as `STORED`.
    """

    def __init__(self, db: Connection, incoming: Sequence[Tables], league: str, journal: Journal) -> None:
        self.db, self.incoming, self.journal = db, incoming, journal
        self.batches = dict(enumerate(incoming))
        stored = db.execute("FROM games").df()
        self.no_games = stored[:0]
        self.copies = copies.gather(stored, [batch.get("games", self.no_games) for batch in incoming], league)
        self.stored_copies = self.copies[self.copies.batch == STORED]
        self.winners = copies.best(self.copies)
        scheduled_as_neutral = db.execute("SELECT game_id FROM schedule WHERE neutral").df().game_id
        self.winners["neutral"] |= among(self.winners.index, scheduled_as_neutral)

    def carry_out(self, report: ImportReport) -> None:
        """Write the winners, and note in the report what became of each game."""
        renamed = self.stored_copies[self.stored_copies.own_id != self.stored_copies.game_id]
        # A stored game that takes another id, or another source's facts, is written again like an incoming one.
        rewritten_ids = [*renamed.own_id, *self._amended().own_id]
        self.batches[STORED] = {name: _stored_rows(self.db, name, rewritten_ids) for name in PER_GAME}
        self._delete(renamed.own_id.tolist())

        self._write_or_stage(self.winners[(self.winners.batch != STORED) | among(self.winners.own_id, rewritten_ids)])
        changed = _replace_changed(self.db, self.journal)
        changed |= self._fill_in_team_boxes()
        changed |= set(renamed.game_id)
        for batch in self.incoming:
            changed |= set(batch.get("team_corrections", self.no_games).game_id)
            identities.add_names(self.db, batch)

        self._record_conflicts(report)
        self._count(changed, report)

    def _amended(self) -> pd.DataFrame:
        """Find the stored copies whose season, type or site is about to change."""
        facts = ["season", "game_type", "neutral"]
        before, after = self.stored_copies[facts], self.winners.loc[self.stored_copies.game_id, facts]
        return self.stored_copies[(before.to_numpy() != after.to_numpy()).any(axis=1)]

    def _delete(self, game_ids: list[str]) -> None:
        self.journal.touch(game_ids)
        for name in (*PER_GAME, "import_conflicts"):
            self.db.execute(f"DELETE FROM {name} WHERE {AMONG_IDS}", [game_ids])

    def _write_or_stage(self, winners: pd.DataFrame) -> None:
        """Write new games straight in. Put those already stored into `staged_` tables, to see whether they differ."""
        still_stored = self.stored_copies.game_id[self.stored_copies.own_id == self.stored_copies.game_id]
        winners = winners.assign(is_stored=among(winners.index, still_stored)).reset_index()
        new_ids = winners.game_id[~winners.is_stored].tolist()
        self.journal.touch(new_ids)
        self.db.execute(f"DELETE FROM import_problems WHERE {AMONG_IDS}", [new_ids])
        for name in PER_GAME:
            self.db.execute(f"CREATE TEMP TABLE staged_{name} AS FROM {name} LIMIT 0")
            for (_, is_stored), chosen in winners.groupby(["batch", "is_stored"]):
                insert(self.db, f"staged_{name}" if is_stored else name, self._rows(name, chosen))

    def _fill_in_team_boxes(self) -> set[str]:
        """Give each game that lacks a team box score that of its best copy that has one, and return those games."""
        filled = set()
        best_first = self.copies[::-1]
        for (_, batch), chosen in best_first.groupby(["trust", "batch"], sort=False):
            if not len(self.batches[batch].get("team_games", ())):
                continue
            with_box = self.db.execute("SELECT DISTINCT game_id FROM team_games").df().game_id
            lacking = chosen[~among(chosen.game_id, with_box)]
            if len(lacking):
                boxes = self._rows("team_games", lacking)
                insert(self.db, "team_games", boxes)
                filled |= set(boxes.game_id)
        return filled

    def _rows(self, name: str, chosen: pd.DataFrame) -> pd.DataFrame:
        """Take from one table the rows of some copies, all of one batch, under the ids that their games get."""
        if name == "games":
            return chosen[self.no_games.columns]
        table = self.batches[chosen.batch.iloc[0]].get(name, self.no_games[["game_id"]])
        # A season's possessions are large, so they are copied only where something has to change.
        is_wanted = among(table.game_id, chosen.own_id)
        if not is_wanted.all():
            table = table[is_wanted]
        if (chosen.own_id != chosen.game_id).any():
            table = table.assign(game_id=table.game_id.map(dict(zip(chosen.own_id, chosen.game_id))))
        return table

    def _record_conflicts(self, report: ImportReport) -> None:
        conflicts = copies.conflicts(self.copies, self.winners)
        self.db.execute("CREATE TEMP TABLE staged_conflicts AS FROM import_conflicts LIMIT 0")
        insert(self.db, "staged_conflicts", conflicts)
        self.db.execute("INSERT INTO import_conflicts (FROM staged_conflicts EXCEPT FROM import_conflicts)")
        report.conflicts = dict(sorted(zip(conflicts.game_id, conflicts.detail)))

    def _count(self, changed: set[str], report: ImportReport) -> None:
        game_ids = self.winners.index
        outcome = pd.Series("unchanged", game_ids)
        outcome[among(game_ids, changed)] = "replaced"
        outcome[~among(game_ids, self.stored_copies.game_id)] = "added"
        counts = pd.crosstab(self.winners.season, outcome)
        counts = counts.reindex(columns=["added", "replaced", "unchanged"], fill_value=0)
        report.seasons = counts.to_dict("index")
        report.added, report.replaced, report.unchanged = counts.sum().tolist()


def _stored_rows(db: Connection, table: str, game_ids: list[str]) -> pd.DataFrame:
    if not game_ids:
        return db.execute(f"FROM {table} LIMIT 0").df()
    return db.execute(f"FROM {table} WHERE {AMONG_IDS}", [game_ids]).df()


def _replace_changed(db: Connection, journal: Journal) -> set[str]:
    """Move into place the staged games whose rows differ from the stored ones, and return their ids."""
    is_staged = "game_id IN (SELECT game_id FROM staged_games)"
    # A copy without a team box score keeps the stored one.
    db.execute(
        f"INSERT INTO staged_team_games FROM team_games ANTI JOIN staged_team_games USING (game_id) WHERE {is_staged}"
    )
    # The hashes of a game's staged rows are added and those of its stored rows subtracted, so equal rows cancel.
    signed_hashes = " UNION ALL ".join(
        f"SELECT game_id, {sign} hash(r)::HUGEINT AS signed_hash FROM {table} r WHERE {is_staged}"
        for name in PER_GAME
        for sign, table in (("+", f"staged_{name}"), ("-", name))
    )
    db.execute(
        f"CREATE TEMP TABLE changed AS SELECT game_id FROM ({signed_hashes}) GROUP BY ALL HAVING sum(signed_hash) <> 0"
    )
    changed = [game_id for (game_id,) in db.execute("FROM changed").fetchall()]
    if changed:
        journal.touch(changed)
        db.execute("DELETE FROM import_conflicts WHERE game_id IN (FROM changed)")
        for name in PER_GAME:
            db.execute(f"DELETE FROM {name} WHERE game_id IN (FROM changed)")
            db.execute(f"INSERT INTO {name} FROM staged_{name} WHERE game_id IN (FROM changed)")
    return set(changed)


def _list_problems(db: Connection, batches: Sequence[Tables], report: ImportReport) -> None:
    """Record the problems that no stored copy answers, and report all that this import met.

    The problems of the winning copies are already stored. This adds those of games that could not be stored at all, and
    those that explain why a game stored from another source has no lineups.
    """
    problems = pd.concat(
        batch["import_problems"].assign(concerns_lineups="possessions" in batch)
        for batch in batches
        if "import_problems" in batch
    ).drop_duplicates("game_id", keep="last")
    known = db.execute("SELECT game_id FROM games UNION SELECT game_id FROM import_problems").df().game_id
    unexplained = db.execute(
        "SELECT game_id FROM games ANTI JOIN import_problems USING (game_id) WHERE NOT has_lineups"
    ).df()
    explains_lineups = problems.pop("concerns_lineups") & among(problems.game_id, unexplained.game_id)
    insert(db, "import_problems", problems[~among(problems.game_id, known) | explains_lineups])

    standing = dict(db.execute("FROM import_problems").fetchall())
    for game_id, reason in sorted(zip(problems.game_id, problems.reason)):
        report.problems[game_id] = reason if game_id in standing else f"{reason}; a better copy is stored"


def _merge_outside(db: Connection, numbers: pd.DataFrame, report: ImportReport) -> None:
    """Store lines and outside forecasts, replacing earlier ones, and count for each kind how many have a game."""
    key = ["kind", "game_date", "home_team_id", "away_team_id"]
    db.execute("CREATE TEMP TABLE numbers AS FROM outside_numbers LIMIT 0")
    insert(db, "numbers", numbers.drop_duplicates(key, keep="last"))
    found = db.execute(
        f"""
        SELECT kind, count(*) AS read, count(game_id) AS matched,
            count(*) FILTER ((old.home, old.away) <> (n.home, n.away) AND old.home IS NOT NULL) AS replaced,
            corr(if(g.home_team_id = n.home_team_id, n.home, n.away), home_points - away_points) AS correlation
        FROM numbers n LEFT JOIN outside_numbers old USING ({", ".join(key)})
        LEFT JOIN games g ON g.game_date = n.game_date AND least(g.home_team_id, g.away_team_id) = n.home_team_id
            AND greatest(g.home_team_id, g.away_team_id) = n.away_team_id
        GROUP BY ALL ORDER BY ALL
        """
    ).fetchall()
    for kind, read, matched, replaced, correlation in found:
        # A favorite's spread is negative, so spreads should fall as margins rise.
        z_score = (correlation or 0) * matched**0.5
        if kind == "spread" and z_score > 3:
            raise CourtspaceError(
                "These spreads favour the losers, so their signs must be the other way round. Write the home "
                "side's spread: -6.5 when it is favoured by 6.5."
            )
        if report.league == "other" and not matched and not db.execute("FROM games LIMIT 1").fetchall():
            raise CourtspaceError("These lines or forecasts are not for NBA or WNBA teams. Import their games first.")
        report.outside[kind] = {"read": read, "with_a_game": matched, "replaced": replaced}
    db.execute("INSERT OR REPLACE INTO outside_numbers FROM numbers")
