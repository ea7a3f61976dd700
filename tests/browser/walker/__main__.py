"""Take long random walks through the app, and print each broken rule with the steps before it."""

import argparse
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser import driver
from tests.browser.walker.walk import Walker


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+", help="one walk for each")
    parser.add_argument("--actions", type=int, default=100, help="in each walk")
    parser.add_argument("--shots", type=Path, help="a folder for a screenshot of each breach")
    arguments = parser.parse_args()
    counts = Counter()
    with driver.serve() as server, sync_playwright() as playwright:
        browser = driver.launch(playwright)
        for seed in arguments.seeds:
            app = driver.App(browser, server.url, reduced_motion="reduce")
            walker = Walker(app, seed)
            for number in range(arguments.actions):
                if breaches := walker.step():
                    counts["BREACHES"] += 1
                    print(f"\nSeed {seed}, action {number}:", *breaches, sep="\n! ")
                    print(*walker.log[-4:], sep="\n", flush=True)
                    if arguments.shots:
                        app.page.screenshot(path=arguments.shots / f"{seed}-{number}.png")
            counts += walker.counts + Counter(actions=arguments.actions)
            print(f"After seed {seed}:", dict(sorted(counts.items())), *app.problems(), flush=True)
            app.context.close()
    raise SystemExit(bool(counts["BREACHES"]))


if __name__ == "__main__":
    main()
