# RUN: %python %s
"""Inputs, settings, and what is said about wrong ones."""

import unittest

from linting import BUILD, InScratchFolder, bad_kernel, good_kernel, lint, places, run

BAD = [("a.cu", 2, "cuda-local-array")]


class Usage(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("a.cu", bad_kernel())

    def refused(self, message, *arguments):
        done = run("warplint", *arguments, status=2)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")

    def test_exit_status(self):
        self.write("good.cu", good_kernel())
        run("warplint", "good.cu", status=0)
        run("warplint", "a.cu", status=1)
        run("warplint", "a.cu", "--exit-zero", status=0)

    def test_wrong_arguments(self):
        self.write("cut/compile_commands.json", '[{"directory": "/", ')
        for message, *arguments in [
            ("there is no file or folder 'b.cu'", "b.cu"),
            ("there is no compile database", "-p", "nowhere"),
            ("cannot read the compile database", "-p", "cut"),
            ("'cuda-local' in --checks matches no check", "--checks=cuda-local"),
            ("see 'warplint --help'", "--quick"),
            ("see 'warplint --help'", "--format=xml"),
            ("own options go before '--'", "a.cu", "--", "--exit-zero"),
            ("is no GPU architecture", "a.cu", "--", "-arch=fast"),
            ("write I/N", "--shard=3/2"),
            ("is empty", "--baseline="),
            ("there is no check 'cuda-x'", "explain", "cuda-x"),
            ("found no CUDA files", self.write("empty/a.txt", "").parent),
        ]:
            with self.subTest(message):
                self.refused(message, *arguments)

    def test_wrong_settings(self):
        for message, settings in [
            ("cannot read the settings", "Checks: [unclosed"),
            ("there is no option", "CheckOptions: {cuda-local-array.Min: 1}"),
            (
                "invalid configuration value",
                "CheckOptions: {cuda-local-array.MinBytes: x}",
            ),
            ("expected a bool", "CheckOptions: {cuda-local-array.Pedantic: maybe}"),
            ("matches no check", "Checks: '-cuda-nothing'"),
        ]:
            with self.subTest(message):
                self.write(".clang-tidy", settings)
                self.refused(message, "a.cu")

    def in_both(self):
        """The number of findings, which the plugin must agree with."""
        count = len(lint("a.cu")["findings"])
        run("warplint", "compdb", "a.cu", "-o", "clang")
        load = f"--load={BUILD / 'lib/libwarplint-tidy.so'}"
        said = run("clang-tidy", load, "-p", "clang", "a.cu").stdout
        self.assertEqual(said.count("[cuda-"), count)
        return count

    def test_settings_and_comments_work_in_the_plugin_too(self):
        for settings, count in [
            ("Checks: 'cuda-*,-cuda-local-array'", 0),
            ("Checks: 'cuda-*'\nCheckOptions: {cuda-local-array.MinBytes: 129}", 0),
            ("Checks: 'cuda-*'", 1),
        ]:
            self.write(".clang-tidy", settings)
            self.assertEqual(self.in_both(), count, settings)
        for comment, count in [
            ("NOLINT", 0),
            ("NOLINT(cuda-*)", 0),
            ("NOLINT(misc-*)", 1),
        ]:
            self.write("a.cu", bad_kernel().replace("{};", f"{{}}; // {comment}"))
            self.assertEqual(self.in_both(), count, comment)

    def test_pedantic_takes_each_spelling_of_a_bool(self):
        self.write("a.cu", "__global__ void k(float *x, const float *gain) {\n"
                   "  x[threadIdx.x] *= gain[blockIdx.x]; }")  # fmt: skip
        for value, count in [("true", 1), ("On", 1), ("1", 1), ("false", 0), ("0", 0)]:
            option = f"cuda-block-uniform-load.Pedantic: {value}"
            self.write(".clang-tidy", f"CheckOptions: {{{option}}}")
            self.assertEqual(len(places(lint("a.cu"))), count, value)

    def test_other_checks_settings_do_not_silence_it(self):
        self.write(".clang-tidy", "Checks: '-*,bugprone-*'")
        self.assertEqual(places(lint()), BAD)
        self.assertEqual(places(lint("--checks=-*,cuda-strided-access")), [])

    def test_a_header_is_linted_once_through_its_units(self):
        self.write("inc/k.cuh", bad_kernel().replace("32", "BINS"))
        for name in "bc":
            self.write(f"{name}.cu", '#include "k.cuh"\n' + bad_kernel(name))
        self.database(*(f"nvcc -Iinc -DBINS=32 -c {name}.cu" for name in "bc"))
        self.assertEqual(
            places(lint("inc/k.cuh")), [("inc/k.cuh", 2, "cuda-local-array")]
        )
        self.assertEqual(len(places(lint())), 3)
        self.write(".clang-tidy", "ExcludeHeaderFilterRegex: inc/")
        self.assertEqual(len(places(lint())), 2)

    def test_system_headers_are_linted_on_request(self):
        self.write("vendor/k.cuh", bad_kernel())
        self.write("a.cu", "#include <k.cuh>\n")
        flags = ["a.cu", "--", "-isystem", "vendor"]
        self.assertEqual(len(places(lint(*flags))), 0)
        self.assertEqual(len(places(lint("--system-headers", *flags))), 1)

    def test_files_as_people_save_them(self):
        def essence(name):
            (found,) = lint(name, status=1)["findings"]
            return found["line"], found["column"], found["message"]

        text = bad_kernel().replace("\n", " // caf\xe9\n")
        for name, data in [
            ("crlf.cu", text.replace("\n", "\r\n").encode()),
            ("bom.cu", text.encode("utf-8-sig")),
            ("latin 1 \xe9.cu", text.encode("latin-1")),
        ]:
            self.assertEqual(essence(self.write(name, data)), essence("a.cu"), name)
        self.write("wide.cu", text.encode("utf-16"))
        self.assertIn("UTF-16", run("warplint", "wide.cu", status=2).stderr)

    def test_doctor(self):
        self.database("nvcc -c a.cu")
        said = run("warplint", "doctor").stdout
        for topic in ("toolkit:", "1 CUDA unit", "settings:", "cache:"):
            self.assertIn(topic, said)
        self.database("nvcc -c gone.cu")
        self.assertIn("does not exist", run("warplint", "doctor", status=2).stdout)


unittest.main()
