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


def store_simulation(workspace: Workspace, tables: Tables, settings: str) -> None:
    """Make a simulated league the workspace's content, in place of any earlier one."""
    with workspace.write() as db:
        _claim(db, workspace, "simulated")
        unpack_possessions(db)
        db.execute("UPDATE workspace SET simulation = ?", [settings])
        for name in (*PER_GAME, *SIMULATED, "teams", "players"):
            db.execute(f"DELETE FROM {name}")
            if name in tables:
                insert(db, name, tables[name])
        mark_stale(db)


def store_games(workspace: Workspace, reading: Reading, keep: bool = True) -> ImportReport:
    """Merge real games and outside forecasts into the workspace, in one transaction. Without `keep`, only report."""
    report = ImportReport(files=list(map(asdict, reading.files)), skipped=[vars(row) for row in reading.skipped])
    report.notes = list(reading.notes)
    filled = [batch for batch in reading.batches if any(map(len, batch.tables.values()))]
    batches, leagues = [batch.tables for batch in filled], sorted({batch.league for batch in filled})
    if len(leagues) > 1:
        named = " and ".join(LEAGUES[league] for league in leagues)
        raise CourtspaceError(f"These files hold teams of {named}, and one workspace holds one league.")
    if not leagues:
        return report

    report.league = leagues[0]
    with workspace.write(keep) as db:
        _claim(db, workspace, report.league, lasting=bool(reading.every("games")))
        journal = Journal(db)
        for schedule in reading.every("schedule"):
            db.execute("DELETE FROM schedule WHERE season IN (SELECT unnest(?::TEXT[]))", [list(set(schedule.season))])
            insert(db, "schedule", schedule, "INSERT OR REPLACE")
        for corrections in reading.every("team_corrections"):
            identities.correct_teams(db, corrections, journal)
        if reading.every("games"):
            _merge_games(db, batches, journal, report)
        _settle_identities(db, reading, journal)
        db.execute(
            "UPDATE games SET neutral = true WHERE game_id IN (SELECT game_id FROM schedule WHERE neutral) AND NOT "
            "neutral"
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


def _claim(db: Connection, workspace: Workspace, league: str, lasting: bool = True) -> None:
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
    """After the games are merged, since one table of an import can correct the players of another."""
    for corrections in reading.every("team_corrections"):
        identities.describe_corrected_teams(db, corrections)
    for corrections in reading.every("player_corrections"):
        identities.correct_players(db, corrections, journal)
    identities.drop_unused(db)


def _merge_games(db: Connection, incoming: Sequence[Tables], journal: Journal, report: ImportReport) -> None:
    stored, batches = db.execute("FROM games").df(), dict(enumerate(incoming))
    found = copies.gather(stored, [batch.get("games", stored[:0]) for batch in incoming], str(report.league))
    winners, held = copies.best(found), found[found.batch == STORED]
    winners["neutral"] |= among(winners.index, db.execute("SELECT game_id FROM schedule WHERE neutral").df().game_id)
    # A stored game that takes another id, or another source's facts, is written again like an incoming one.
    moved = held[held.own_id != held.game_id]
    facts = ["season", "game_type", "neutral"]
    amended = held[(held[facts].to_numpy() != winners.loc[held.game_id, facts].to_numpy()).any(1)]
    again = pd.concat([moved.own_id, amended.own_id]).tolist()
    batches[STORED] = {name: _rows_of(db, name, again) for name in PER_GAME}
    journal.touch(moved.own_id.tolist())
    for name in (*PER_GAME, "import_conflicts"):
        db.execute(f"DELETE FROM {name} WHERE game_id IN (SELECT unnest(?::TEXT[]))", [moved.own_id.tolist()])

    def rows(name: str, chosen: pd.DataFrame) -> pd.DataFrame:
        """Of some copies from one batch, under the ids that their games get."""
        if name == "games":
            return chosen[stored.columns]
        table = batches[chosen.batch.iloc[0]].get(name, stored[["game_id"]][:0])
        wanted = among(table.game_id, chosen.own_id)
        table = table if wanted.all() else table[wanted]
        if (chosen.own_id == chosen.game_id).all():
            return table
        return table.assign(game_id=table.game_id.map(dict(zip(chosen.own_id, chosen.game_id))))

    # New games go straight in; those already stored are staged, to see whether they differ.
    written = winners[(winners.batch != STORED) | among(winners.own_id, again)].reset_index()
    staged = among(written.game_id, held.game_id[held.own_id == held.game_id])
    new = written.game_id[~staged].tolist()
    journal.touch(new)
    db.execute("DELETE FROM import_problems WHERE game_id IN (SELECT unnest(?::TEXT[]))", [new])
    for name in PER_GAME:
        db.execute(f"CREATE TEMP TABLE new_{name} AS FROM {name} LIMIT 0")
        for (_, stage), chosen in written.assign(staged=staged).groupby(["batch", "staged"]):
            insert(db, f"new_{name}" if stage else name, rows(name, chosen))
    corrected = {game_id for batch in incoming for game_id in batch.get("team_corrections", stored[:0]).game_id}
    changed = _replace_changed(db, journal) | set(moved.game_id) | corrected
    for _, chosen in found[::-1].groupby(["trust", "batch"], sort=False):
        if len(batches[chosen.batch.iloc[0]].get("team_games", ())):
            boxed = db.execute("SELECT DISTINCT game_id FROM team_games").df().game_id
            if len(lacking := chosen[~among(chosen.game_id, boxed)]):
                insert(db, "team_games", boxes := rows("team_games", lacking))
                changed |= set(boxes.game_id)
    for batch in incoming:
        identities.add_names(db, batch)

    disputes = copies.conflicts(found, winners)
    db.execute("CREATE TEMP TABLE disputes AS FROM import_conflicts LIMIT 0")
    insert(db, "disputes", disputes)
    db.execute("INSERT INTO import_conflicts (FROM disputes EXCEPT FROM import_conflicts)")
    report.conflicts = dict(sorted(zip(disputes.game_id, disputes.detail)))
    fate = pd.Series("unchanged", winners.index).mask(among(winners.index, changed), "replaced")
    fate = fate.where(among(winners.index, held.game_id), "added")
    counts = pd.crosstab(winners.season, fate).reindex(columns=["added", "replaced", "unchanged"], fill_value=0)
    report.seasons, (report.added, report.replaced, report.unchanged) = counts.to_dict("index"), counts.sum().tolist()


def _rows_of(db: Connection, table: str, ids: list[str]) -> pd.DataFrame:
    return db.execute(
        f"FROM {table} WHERE {'game_id IN (SELECT unnest(?::TEXT[]))' if ids else 'false'}", [ids] * bool(ids)
    ).df()


def _replace_changed(db: Connection, journal: Journal) -> set[str]:
    """Move into place the staged games whose rows differ from the stored ones."""
    both = "game_id IN (SELECT game_id FROM new_games)"
    db.execute(f"INSERT INTO new_team_games FROM team_games ANTI JOIN new_team_games USING (game_id) WHERE {both}")
    rows = " UNION ALL ".join(
        f"SELECT game_id, {sign} hash(r)::HUGEINT AS mark FROM {prefix}{name} r WHERE {both}"
        for name in PER_GAME
        for sign, prefix in (("+", "new_"), ("-", ""))
    )
    db.execute(f"CREATE TEMP TABLE changed AS SELECT game_id FROM ({rows}) GROUP BY ALL HAVING sum(mark) <> 0")
    if changed := [game_id for (game_id,) in db.execute("FROM changed").fetchall()]:
        journal.touch(changed)
        db.execute("DELETE FROM import_conflicts WHERE game_id IN (FROM changed)")
        for name in PER_GAME:
            db.execute(f"DELETE FROM {name} WHERE game_id IN (FROM changed)")
            db.execute(f"INSERT INTO {name} FROM new_{name} WHERE game_id IN (FROM changed)")
    return set(changed)


def _list_problems(db: Connection, batches: Sequence[Tables], report: ImportReport) -> None:
    """Record the problems that no stored copy answers, and report those that concern this import."""
    tables = [b["import_problems"].assign(of_lineups="possessions" in b) for b in batches if "import_problems" in b]
    met = pd.concat(tables).drop_duplicates("game_id", keep="last")
    listed = db.execute("SELECT game_id FROM games UNION SELECT game_id FROM import_problems").df().game_id
    bare = db.execute("SELECT game_id FROM games ANTI JOIN import_problems USING (game_id) WHERE NOT has_lineups").df()
    about_lineups = met.pop("of_lineups") & among(met.game_id, bare.game_id)
    insert(db, "import_problems", met[~among(met.game_id, listed) | about_lineups])
    standing = dict(db.execute("FROM import_problems").fetchall())
    for game_id, reason in sorted(zip(met.game_id, met.reason)):
        report.problems[game_id] = reason if game_id in standing else f"{reason}; a better copy is stored"


def _merge_outside(db: Connection, numbers: pd.DataFrame, report: ImportReport) -> None:
    key = ["kind", "game_date", "home_team_id", "away_team_id"]
    db.execute("CREATE TEMP TABLE numbers AS FROM outside_numbers LIMIT 0")
    insert(db, "numbers", numbers.drop_duplicates(key, keep="last"))
    found = db.execute(
        f"""
        SELECT kind, count(*), count(game_id),
            count(*) FILTER ((old.home, old.away) <> (n.home, n.away) AND old.home IS NOT NULL),
            corr(if(g.home_team_id = n.home_team_id, n.home, n.away), home_points - away_points)
        FROM numbers n LEFT JOIN outside_numbers old USING ({", ".join(key)})
        LEFT JOIN games g ON g.game_date = n.game_date AND least(g.home_team_id, g.away_team_id) = n.home_team_id
            AND greatest(g.home_team_id, g.away_team_id) = n.away_team_id
        GROUP BY ALL ORDER BY ALL
        """
    ).fetchall()
    for kind, read, matched, replaced, agreement in found:
        if kind == "spread" and (agreement or 0) * matched**0.5 > 3:
            raise CourtspaceError(
                "These spreads favour the losers, so their signs must be the other way round. Write the home "
                "side's spread: -6.5 when it is favoured by 6.5."
            )
        if report.league == "other" and not matched and not db.execute("FROM games LIMIT 1").fetchall():
            raise CourtspaceError("These lines or forecasts are not for NBA or WNBA teams. Import their games first.")
        report.outside[kind] = {"read": read, "with_a_game": matched, "replaced": replaced}
    db.execute("INSERT OR REPLACE INTO outside_numbers FROM numbers")
