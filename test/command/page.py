# RUN: %python %s
# REQUIRES: chromium
"""The web page, in Chromium."""

import shutil
import unittest

from linting import InScratchFolder, bad_kernel, lint, run
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

FIELD = """__global__ void {0}(float *out) {{
  out[(blockIdx.x * blockDim.x + threadIdx.x) * {1}] = 1;
}}
"""
ODD_NAME = 'z "<img src=x onerror=alert(1)>.cu'


class Page(InScratchFolder):
    def setUp(self):
        super().setUp()
        self.write("a.cu", FIELD.format("mild", 3) + FIELD.format("bad", 8))
        self.write(ODD_NAME, bad_kernel())
        run("warplint", "--html=page.html", status=1)
        self.found = {f["kernel"]: f for f in lint()["findings"]}

        options = webdriver.ChromeOptions()
        for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
            options.add_argument(flag)
        service = webdriver.ChromeService(shutil.which("chromedriver"))
        self.browser = webdriver.Chrome(options, service)
        self.addCleanup(self.browser.quit)
        self.browser.get((self.folder / "page.html").as_uri())

    def articles(self):
        every = self.browser.find_elements(By.CSS_SELECTOR, "#findings article")
        return [each for each in every if each.is_displayed()]

    def shown(self):
        names = {f["predicted_gain"]: name for name, f in self.found.items()}
        return [names[float(a.get_attribute("data-gain"))] for a in self.articles()]

    def choose(self, menu, value):
        Select(self.browser.find_element(By.NAME, menu)).select_by_visible_text(value)

    def test_sorts_filters_and_draws(self):
        self.choose("sort", "file")
        self.assertEqual(self.shown(), ["mild", "bad", "tally"])
        self.choose("sort", "gain")
        self.assertEqual(self.shown(), ["tally", "bad", "mild"])
        self.choose("sort", "check")
        self.assertEqual(self.shown()[0], "tally")

        self.choose("file", ODD_NAME)
        self.assertEqual(self.shown(), ["tally"])
        self.choose("file", "all")
        self.choose("check", "cuda-strided-access")
        self.assertCountEqual(self.shown(), ["mild", "bad"])
        least = self.found["mild"]["predicted_gain"] + 0.1
        self.browser.find_element(By.NAME, "gain").send_keys(f"{least:.2f}")
        self.assertEqual(self.shown(), ["bad"])
        self.assertEqual(
            self.browser.find_element(By.NAME, "shown").text, "1 of 3 shown"
        )

        (article,) = self.articles()
        unit = next(
            u
            for u in self.found["bad"]["estimate"]["units"]
            if u["name"] == "DRAM bandwidth"
        )
        row = article.find_element(By.XPATH, ".//tr[th='DRAM bandwidth']")
        before, after = (
            row.find_element(By.CLASS_NAME, c).rect["width"]
            for c in ("before", "after")
        )
        self.assertAlmostEqual(
            after / before, unit["after_us"] / unit["before_us"], delta=0.02
        )
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertEqual(self.browser.get_log("browser"), [])


unittest.main()
