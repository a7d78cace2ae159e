# RUN: %python %s
"""What users state of a kernel, in a comment or in .warplint.yaml."""

import unittest

from linting import InScratchFolder, lint, run

T = "const int t = blockIdx.x * blockDim.x + threadIdx.x;"
ROWS = f"""template <class E>
__global__ void rows(const E *in, E *out, int n) {{ {T}
  E sum = 0;
  for (int i = 0; i < n; ++i) sum += in[t * n + i];
  out[t] = sum;
}}
template __global__ void rows(const float *, float *, int);
"""
FIELD = f"__global__ void field(float *out) {{ {T} out[t * 8] = 1; }}\n"


class Stated(InScratchFolder):
    def warnings(self, text):
        self.write("a.cu", text)
        return lint()["findings"]

    def test_a_typical_value_replaces_the_guess(self):
        self.assertTrue(self.warnings(ROWS))
        self.assertFalse(self.warnings("// warplint: typical n=1\n// Sums.\n" + ROWS))
        (found,) = self.warnings("// warplint: typical n=96 gridDim.x=4096\n" + ROWS)
        self.assertNotIn("gain_if_small", found["estimate"])
        self.assertIn("384 bytes apart", found["notes"][0]["message"])

    def test_as_files_are_really_saved(self):
        text = "\ufeff// warplint: typical n = 1\n" + ROWS
        self.assertFalse(self.warnings(text.replace("\n", "\r\n")))

    def test_a_launch_knows_better(self):
        launch = "void run(float *x, int b) { rows<<<b, 256>>>(x, x, 64); }"
        self.assertTrue(self.warnings("// warplint: typical n=1\n" + ROWS + launch))

    def test_a_fixed_layout_is_never_advised_against(self):
        self.assertTrue(self.warnings(FIELD))
        self.assertFalse(self.warnings("// warplint: fixed-layout out\n" + FIELD))
        (found,) = lint("--pedantic")["findings"]
        self.assertIn("stated to be fixed", found["doubt"])
        (found,) = self.warnings("// warplint: fixed-layout in\n" + ROWS)
        self.assertNotIn("interleave the", str(found["notes"]))

    def test_the_settings_state_the_same(self):
        self.assertEqual(len(self.warnings(ROWS + FIELD)), 2)
        self.write(
            ".warplint.yaml",
            "Kernels:\n- Name: rows\n  Typical: {n: 1}\n"
            "- Name: '*'\n  FixedLayout: [out, absent]\n",
        )
        self.assertEqual(lint(status=0)["findings"], [])

    def test_a_mistake_is_an_error_that_names_it(self):
        for comment, said in {
            "typical m=1": "gives a size to 'm'",
            "typical n=many": "gives 'n' no whole number",
            "typical blockDim.x=4096": "'blockDim.x'",
            "fixed-layout n": "none of its buffers",
            "usual n=1": "must say 'typical",
        }.items():
            self.write("a.cu", f"// warplint: {comment}\n{ROWS}")
            self.assertIn(said, run("warplint", status=2).stderr)
        self.write("a.cu", ROWS)
        for entry, said in {
            "{Name: rows, Typical: {m: 1}}": "gives a size to 'm'",
            "{Name: 'ns::rows'}": "is no kernel's name",
            "{Name: rows, Typical: {n: many}}": "invalid number",
        }.items():
            self.write(".warplint.yaml", f"Kernels: [{entry}]\n")
            self.assertIn(said, run("warplint", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
