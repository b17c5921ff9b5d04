"""Run one command. Each imports what it needs itself, so that a simple question starts fast."""

import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence

from dicemath._answers import panels
from dicemath._cli import questions
from dicemath._cli.arguments import parser
from dicemath._cli.output import print_csv, print_json, print_panels, tell
from dicemath._engine.die import Die
from dicemath._text.errors import BuildError, DiceError
from dicemath._text.numbers import exact, significant


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 2 for refused input, 1 for a failed check or build, 130 if interrupted."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Being told to end is an interruption too, so drafts are cleared away.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        args = parser().parse_args(arguments)
        _COMMANDS[args.command](args)
        sys.stdout.flush()
    except (DiceError, BuildError) as error:
        tell(f"dicemath: {error}")
        return 2 if isinstance(error, DiceError) else 1
    except MemoryError:
        tell("dicemath: the result is too large for the memory here; ask a smaller question")
        return 2
    except KeyboardInterrupt:
        tell("dicemath: interrupted")
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        tell(f"dicemath: {error}")
        return 1
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0


def _own_dice(args: Namespace) -> list[Die]:
    if not args.dice_file:
        if args.sheet is not None:
            raise DiceError("--sheet needs a --dice-file")
        return []
    from dicemath._input.dice_file import load_all

    return load_all(args.dice_file, args.sheet, tell)


def _odds(args: Namespace) -> None:
    question = questions.Odds(args, _own_dice(args))
    if args.plot is not None:
        from dicemath._exhibits.plot import plot

        plot(
            args.plot,
            lambda: [question.answers()] if question.conditions else question.each_symbol(),
        )
    if args.format == "text":
        return print_panels(question.panels())
    answers = question.answers()
    if args.format == "json":
        return print_json(answers[0] if len(answers) == 1 else {"pools": answers})
    symbols = list(dict.fromkeys(symbol for a in answers for symbol in a.get("symbols", ())))
    named = len(answers) > 1 or not symbols
    print_csv([["pool"] * named + symbols + ["probability"] + ["ways", "total"] * args.exact])
    for answer in answers:
        for cells, chance in (
            panels.table_rows(answer) if symbols else [([], answer["probability"])]
        ):
            values = dict(zip(answer.get("symbols", ()), cells))
            ratio = [exact(chance.numerator), exact(chance.denominator)] if args.exact else []
            pool = [answer["pool"]] * named
            print_csv([[*pool, *map(values.get, symbols), significant(chance), *ratio]])


def _oathsworn(args: Namespace) -> None:
    answer = questions.oathsworn(args)
    if args.format == "json":
        print_json(answer)
    elif args.format == "csv":
        rows = answer.get("losses") or answer.get("targets") or [answer]
        keys = [key for key in ("hit_points", "target", "pool") if key in rows[0]]
        more = {"exactly": "defence" in answer, "advice": "action" in rows[0]}
        print_csv([[*keys, "probability", *filter(more.get, more)]])
        for row in rows:
            cells = [*map(row.get, keys), significant(row["probability"])]
            if more["exactly"]:
                cells.append(None if row["exactly"] is None else significant(row["exactly"]))
            print_csv([[*cells, panels.advice_text(row)] if more["advice"] else cells])
    else:
        print_panels([panels.oathsworn_panel(answer)])


def _count(args: Namespace) -> None:
    from dicemath._games.oathsworn.counting import count_rolls

    count = exact(count_rolls(args.dice, args.sum))
    note = "" if args.sum else "A sum of 0 gives the paper's fail row: the initial rolls that fail."
    if args.format == "json":
        print_json({"dice": args.dice, "sum": args.sum, "count": count, "note": note or None})
    else:
        print(f"S({args.dice}, {args.sum}) = {count}" if args.sum else f"{count}\n{note}")


def _outcomes(args: Namespace) -> None:
    from pathlib import Path

    from dicemath._answers.outcomes import Outcomes
    from dicemath._text.files import make_folder, write_whole

    die = questions.one_die(args.die, _own_dice(args))
    job, folder = Outcomes(die, args.cancel, args.min, args.max, args.exact), Path(args.out)
    make_folder(folder)
    files = len(job.sizes)
    size = f"{job.rows:,} rows and {max(job.bytes / 1e6, 0.1):,.1f} MB"
    tell(f"Writing {files} file{'s' * (files > 1)} to {folder}: up to about {size}.")
    for number, (name, lines) in enumerate(job.files(), 1):
        write_whole(folder / name, lines, lambda _: args.force, "move it, or add --force")
        tell(f"[{number}/{files}] {name}")


def _verify(args: Namespace) -> None:
    from dicemath._published.report import report_lines, verify

    result = verify()
    if args.format == "json":
        print_json(result)
    elif args.format == "csv":
        print_csv([result["checks"][0], *(check.values() for check in result["checks"])])
    else:
        print("\n".join(report_lines(result, args.all)))
    if result["problems"]:
        raise BuildError("verification failed:\n  " + "\n  ".join(result["problems"]))


def _publish(args: Namespace) -> None:
    from pathlib import Path

    from dicemath._cli.browser import FIRST, answers
    from dicemath._publishing import copies, report, site

    if args.command == "build":
        first = {
            name: {"form": form, "cards": [*answers(name, {})]} for name, form in FIRST.items()
        }
        print(f"The book is at {site.build(Path(args.out), args.site_url, args.doi, first, tell)}")
    elif args.command == "report":
        _own_dice(args)
        options = args.dice_file, args.sheet, args.cancel, args.success, args.max
        print(f"The report is at {report.build(Path(args.out), args.pool, *options, tell)}")
    elif args.command == "remake":
        print(*copies.remake(args.label, Path(args.out), tell), sep="\n")
    else:
        print(f"The notebooks are in {copies.notebooks(Path(args.folder), tell)}")


_COMMANDS = {
    "odds": _odds,
    "oathsworn": _oathsworn,
    "count": _count,
    "outcomes": _outcomes,
    "verify": _verify,
    **dict.fromkeys(["build", "report", "remake", "notebooks"], _publish),
}
