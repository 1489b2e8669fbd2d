"""A team's monthly job: `start` opens the tracker, and `month` ends one month and begins the next.

It reads BLINDTASTE_URL and BLINDTASTE_TOKEN.
"""

import argparse
import os
from pathlib import Path

import pandas as pd
import yaml

from blindtaste.client import Client, Refusal

HERE = Path(__file__).parent
BOOKS = HERE.parents[1] / "blindtaste/demo/books.csv"
SERIES = "shop"
FOR_THE_WAREHOUSE = ["scores", "responses", "participants"]


def start(client: Client, shop_origin: str) -> None:
    study = yaml.safe_load((HERE / "tracker.yaml").read_text(encoding="utf-8"))
    study["embed_in"] = [shop_origin]
    made = client.create(study, {"books.csv": pd.read_csv(BOOKS)})
    status = client.open(str(made.study))
    print(f"{status.slug} is {status.state}.")


def month(client: Client, warehouse: Path) -> pd.DataFrame:
    """The next study opens before this one closes, so the shop always has one to post to."""
    studies = client.studies().query("series == @SERIES and state == 'open'")
    ending = studies["slug"].iloc[0]
    if not client.status(ending).next:  # or an interrupted run has made it already
        client.repeat(ending, days=20)
    client.close(ending)

    tables = client.tables(ending, FOR_THE_WAREHOUSE, stamp=True)
    tables["user_ids"] = client.user_ids(ending)
    for name, table in tables.items():
        (warehouse / name).mkdir(parents=True, exist_ok=True)
        table.to_parquet(warehouse / name / f"{ending}.parquet")
    return client.trend(SERIES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["start", "month"])
    parser.add_argument("--shop", default="http://localhost:8791", help="its origin")
    parser.add_argument("--warehouse", type=Path, default=Path("warehouse"), help="a folder")
    arguments = parser.parse_args()
    url = os.environ.get("BLINDTASTE_URL", "http://127.0.0.1:8000")
    with Client(url, os.environ["BLINDTASTE_TOKEN"]) as client:
        try:
            if arguments.step == "start":
                start(client, arguments.shop)
            else:
                trend = month(client, arguments.warehouse)
                print(trend[["study", "n", "estimate", "change", "change_low", "change_high"]])
        except Refusal as refusal:
            raise SystemExit(str(refusal)) from None


if __name__ == "__main__":
    main()
