# RUN: %python %s
"""`warplint confirm`, on a profile that an H200 gave for Inputs/app."""

import json
import os
import re
import shlex
import shutil
import unittest
from html.parser import HTMLParser
from pathlib import Path

from linting import BUILD, InScratchFolder, bad_kernel, example, good_kernel, run

INPUTS = Path(__file__).resolve().parent / "Inputs"
PROFILE = INPUTS / "profile.csv"
TIMES = INPUTS / "times.csv"
RANKED = [
    ("slices", "confirmed"),
    ("tally", "confirmed"),
    ("copied", "confirmed"),
    ("banks", "confirmed"),
    ("unstored", "confirmed"),
    ("lookUp", "not-measurable"),
    ("neverLaunched", "not-run"),
    ("unitStride", "refuted"),
]
# Logs its arguments, and records or exports as ncu does.
NCU = f"""#!/bin/sh
printf '%%s\\n' "$@" >> calls
[ "$1" = -i ] && exec cat '{PROFILE}'
while [ "$1" != -o ]; do shift; done
%s
"""


def confirm(*arguments, status=1, **options):
    # The program is so small that little is worth fixing.
    command = [BUILD / "bin/warplint", "confirm", "--pedantic", *arguments]
    return run(*command, status=status, **options)


def judged(*arguments, **options):
    return json.loads(confirm("--format=json", *arguments, **options).stdout)


def verdicts(report):
    return [(f["kernel"], f["verdict"]) for f in report["findings"]]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs).get("class")))

    def handle_data(self, data):
        self.text += data


class Confirm(InScratchFolder):
    def setUp(self):
        super().setUp()
        shutil.copytree(INPUTS / "app", "src")

    def with_ncu(self, recording):
        self.write("bin/ncu", NCU % recording).chmod(0o755)
        return {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def refused(self, message, *arguments, **options):
        done = confirm(*arguments, status=2, **options)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")

    def test_verdicts_and_ranks(self):
        report = judged("--profile", PROFILE)
        self.assertEqual(verdicts(report), RANKED)
        first = report["findings"][0]
        # 32 warps store 16 times, each to 28 sectors too many.
        self.assertEqual(
            (first["measured"]["waste"], first["measured"]["ratio"]), (32 * 16 * 28, 8)
        )
        self.assertEqual(first["predicted_ratio"], 8)
        (scatter,) = report["unexplained"]
        self.assertEqual((scatter["file"], scatter["line"]), ("src/app.cu", 10))

    def test_times_rank_by_what_a_fix_saves_the_program(self):
        def ranked(times):
            path = self.write("p.csv", PROFILE.read_text() + times)
            return judged("--profile", path)["findings"]

        first, *rest = ranked(TIMES.read_text())
        took = first["measured"]
        self.assertEqual((first["kernel"], took["kernel_ns"]), ("slices", 313344))
        saved = 313344 * (1 - 1 / first["predicted_gain"])
        self.assertAlmostEqual(took["predicted_saving_ns"], saved, delta=1)
        self.assertRegex(took["message"], "1 launch took 313 us, .* would save")
        refuted = rest[-1]["measured"]
        self.assertEqual((refuted["launches"], refuted["predicted_saving_ns"]), (5, 0))

        (tally,) = re.findall(".*tally.*\n", TIMES.read_text())
        large = tally.replace("(4, 1, 1)", "(4000, 1, 1)").replace("4,256", "900,000")
        for more, order in (tally, ["slices", "slices"]), (large, ["tally", "slices"]):
            often = ranked(TIMES.read_text() + more * 4000)
            self.assertEqual([f["kernel"] for f in often[:2]], order)

    def test_the_profiles_grids_replace_the_guessed_ones(self):
        def warned(profile):
            command = [BUILD / "bin/warplint", "confirm", "--format=json"]
            done = run(*command, "--profile", self.write("p.csv", profile), status=1)
            found = json.loads(done.stdout)["findings"]
            return {f["kernel"]: (f["pedantic"], f["verdict"]) for f in found}

        source = Path("src/app.cu").read_text()
        self.write(
            "src/app.cu", re.sub(r"unitStride<<<\d+", "unitStride<<<rand()", source)
        )
        self.assertEqual(warned(PROFILE.read_text())["unitStride"], (False, "refuted"))
        with_grids = warned(PROFILE.read_text() + TIMES.read_text())
        self.assertEqual(with_grids["unitStride"], (True, "refuted"))
        self.assertEqual(with_grids["neverLaunched"], (False, "not-run"))

    def test_text_and_sarif(self):
        self.assertIn(
            "note: refuted: measured 1.0x the ideal sectors; predicted 8.0x",
            confirm("--profile", PROFILE).stdout,
        )
        log = json.loads(confirm("--profile", PROFILE, "--format=sarif").stdout)
        results = log["runs"][0]["results"]
        self.assertEqual(
            [r["properties"]["verdict"] for r in results], [v for _, v in RANKED]
        )

    def test_a_refuted_finding_does_not_fail_the_run(self):
        path = Path("src/app.cu")
        path.write_text(
            path.read_text().replace(
                "\n\n__global__ void never",
                "\n// NOLINTNEXTLINE\n__global__ void never",
            )
        )
        report = judged(
            "--profile", PROFILE, "--checks=-*,cuda-strided-access", status=0
        )
        self.assertEqual(verdicts(report), [("unitStride", "refuted")])

    def test_line_endings_and_a_namesake_change_nothing(self):
        for path in [*Path("src").iterdir(), self.write("p.csv", PROFILE.read_bytes())]:
            path.write_bytes(
                b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")
            )
        self.write("other/app.cu", good_kernel())
        self.assertEqual(verdicts(judged("--profile", "p.csv")), RANKED)

    def test_a_kernel_with_no_line_of_its_own(self):
        text = PROFILE.read_text().replace("app/app.cu", "app/outer_helper.cuh", 1)
        report = judged("--profile", self.write("p.csv", text))
        self.assertEqual(verdicts(report)[0], ("slices", "confirmed"))

    def test_other_source_is_refused(self):
        path = Path("src/rows.cuh")
        path.write_text(path.read_text().replace("= 1;", "= 2;"))
        self.refused("another version of 'src/rows.cuh': line 5", "--profile", PROFILE)

    def test_bad_profiles(self):
        text = PROFILE.read_text()
        rows = text.splitlines(keepends=True)
        for message, content in [
            ("build with -lineinfo", (INPUTS / "no-lines.csv").read_text()),
            ("--page source", "ID,Kernel\n0,k\n"),
            ("cut short", text[:5000]),
            ("spreadsheet", text.replace('"', "")),
            ("spreadsheet", text.replace('","', '";"')),
            ("spreadsheet", re.sub(r'"(\d+)"', r"\1", text)),
            ("spreadsheet", text.encode("utf-16")),
            *(("cut short", "".join(rows[:count])) for count in range(1, 6)),
            (
                "--section SourceCounters",
                text.replace('"Instructions Executed"', '"X"'),
            ),
        ]:
            self.refused(message, "--profile", self.write("p.csv", content))
        self.refused("cannot read 'gone.csv'", "--profile", "gone.csv")
        self.refused("needs either --profile")
        self.refused("needs either --profile", "--run")

    def test_run_profiles_only_kernels_with_findings(self):
        env = self.with_ncu('echo "the program speaks"; touch "$2"')
        only = "--checks=-*,cuda-local-array"
        report = judged(only, "--run", "--", "./app", "a b", env=env)
        self.assertEqual(verdicts(report), [("tally", "confirmed")])
        calls = Path("calls").read_text()
        for words in (
            "--clock-control\nnone\n",
            "--target-processes\nall\n--kernel-name-base\nmangled\n",
            "(^(tally)$|5tally):^[123]$\n",
            "./app\na b\n-i\n",
        ):
            self.assertIn(words, calls)
        for name in ("a.ncu-rep", "a.ncu-repz"):
            self.assertEqual(
                verdicts(judged("--profile", self.write(name, ""), env=env)), RANKED
            )

    def test_a_finding_is_judged_in_each_kernel_that_has_it(self):
        helper = bad_kernel("count").replace("__global__", "__device__")
        calls = "".join(
            f"__global__ void {name}(int *p, int n) {{ count(p, p, n); }}\n"
            for name in ("idle", "busy")
        )
        path = self.write("two.cu", helper + calls)
        rows = [
            ["File Path", path],
            ["Function Name", "busy(int *, int)"],
            [
                "Line No",
                "Source",
                "Address",
                "Source",
                "Instructions Executed",
                "L2 Theoretical Sectors Local",
            ],
            [3, "", "-", "-", 2, 64],
            ["", "", "0x10", "STL [R1], R2", 1, 64],
            ["", "", "0x20", "EXIT", 1, 0],
        ]
        self.write(
            "p.csv",
            "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows),
        )
        (found,) = judged("two.cu", "--profile=p.csv")["findings"]
        self.assertEqual(found["kernels"], ["busy", "idle"])
        self.assertEqual(
            (found["verdict"], found["measured"]["waste"]), ("confirmed", 64)
        )

    def test_verdicts_from_instructions_and_times(self):
        def verdict(check, line, own, nanoseconds):
            path = self.write("one.cu", example(check))
            name = re.search(r"void (\w+)", path.read_text())[1]
            columns = [
                "Line No",
                "Source",
                "Address",
                "Source",
                "Instructions Executed",
            ]
            rows = [
                ["File Path", path],
                ["Function Name", f"{name}()"],
                [
                    *columns,
                    "L2 Theoretical Sectors Global",
                    "L2 Theoretical Sectors Global Ideal",
                    "Access Size",
                ],
                [line, "", "-", "-", 0, 0, 0, 0],
                ["", "", "0x10", own[0], own[1], 1, 1, 8 if "U8" in own[0] else 128],
                [1, "", "-", "-", 0, 0, 0, 0],
                ["", "", "0x20", "EXIT", 100, 0, 0, 0],
            ]
            page = "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
            head, first = TIMES.read_text().splitlines(keepends=True)[:2]
            times = head + first.replace("slices", name).replace(
                "313,344", str(nanoseconds)
            )
            (found,) = judged(
                "one.cu", "--profile", self.write("p.csv", page + times), status=None
            )["findings"]
            return found["verdict"]

        for check, line, own, nanoseconds, expected in [
            ("index-division", 4, ("IMAD R1, R2", 100), 50000, "confirmed"),
            ("index-division", 4, ("IMAD R1, R2", 10), 50000, "refuted"),
            ("narrow-access", 3, ("LDG.E.U8 R1, [R2]", 1), 50000, "confirmed"),
            ("narrow-access", 3, ("LDG.E.128 R1, [R2]", 1), 50000, "refuted"),
            ("narrow-access", 3, ("LDG.E.U8 R1, [R2]", 1), 2000, "refuted"),
            ("underfilled-launch", 3, ("FADD R1, R2", 1), 50000, "confirmed"),
            ("underfilled-launch", 3, ("FADD R1, R2", 1), 2000, "refuted"),
        ]:
            with self.subTest(check=check, own=own):
                self.assertEqual(verdict(check, line, own, nanoseconds), expected)

    def test_runs_that_give_no_profile(self):
        start = ["--run", "--", "./app"]
        report = judged(
            *start, env=self.with_ncu("echo ==WARNING== No kernels were profiled.")
        )
        self.assertEqual(
            {v for _, v in verdicts(report)}, {"not-run", "not-measurable"}
        )
        denied = self.with_ncu("echo ==ERROR== ERR_NVGPUCTRPERM; exit 1")
        self.refused("NVreg_RestrictProfilingToAdminUsers=0", *start, env=denied)
        self.refused("ended with status 9", *start, env=self.with_ncu("exit 9"))
        self.refused("--print-command", *start, env={**os.environ, "PATH": "/nowhere"})

    def test_printed_commands_keep_arguments_as_they_are(self):
        program = ["./my app", "it's", "$(touch owned)", "a;b", ""]
        printed = confirm("--print-command", "--", *program, status=0).stdout
        self.assertEqual(shlex.split(printed.splitlines()[0])[-5:], program)
        run("sh", "-c", printed, env=self.with_ncu(""))
        self.assertFalse(Path("owned").exists())
        self.assertEqual(verdicts(judged("--profile", "warplint-profile.csv")), RANKED)

    def test_page(self):
        confirm("--profile", PROFILE, "--html", "page.html")
        page = Page("page.html")
        self.assertEqual(
            [c for tag, c in page.tags if tag == "b" and c != "gain"],
            [v for _, v in RANKED],
        )
        self.assertIn("<b>not bold</b>", page.text)
        self.assertEqual(page.tags.count(("rect", "lane")), 4 * 32)

        run("warplint", "--pedantic", "--html", "plain.html", status=1)
        self.assertEqual(Page("plain.html").tags.count(("article", None)), len(RANKED))
        self.assertIn(
            "cannot write", run("warplint", "--html", "no/page.html", status=2).stderr
        )


unittest.main()
