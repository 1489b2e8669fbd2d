"""A small live recommender for blindtaste: item-kNN with cosine similarity.

It learns from a file of user,item,rating rows:

    python examples/knn_server.py ratings.csv --port 8790
"""

import argparse
import hmac
import json
import os
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TypedDict

import numpy as np
import pandas as pd
from scipy import sparse

NEIGHBOURS = 100
SHRINKAGE = 10  # keeps two items that share a single rater from looking identical
POPULARITY_WEIGHT = 1e-6  # enough to settle ties, and to serve someone with no picks
RATING_OF_A_PICK = 5
NEUTRAL_RATING = 2.5  # a lower one counts against similar items


class Preference(TypedDict):
    item_id: str
    rating: float | None  # None if the item was picked, not rated


class ItemKnn:
    def __init__(self, path: str) -> None:
        ratings = pd.read_csv(path, dtype=str)
        user_numbers, _user_ids = pd.factorize(ratings.iloc[:, 0])
        item_numbers, self.item_ids = pd.factorize(ratings.iloc[:, 1])
        # A row for each user and a column for each item, with a 1 where there is a rating.
        self.rated = sparse.csc_array((np.ones(len(ratings)), (user_numbers, item_numbers)))
        self.rater_counts = self.rated.sum(axis=0)

    def similarity_to(self, item: int) -> np.ndarray:
        """For each item: shared raters / (√(its raters × this item's raters) + SHRINKAGE)."""
        raters = self.rated[:, [item]].toarray()[:, 0]
        shared_raters = self.rated.T @ raters
        return shared_raters / (np.sqrt(self.rater_counts * self.rater_counts[item]) + SHRINKAGE)

    def recommend(self, preferences: list[Preference], count: int) -> list[str]:
        popularity = self.rater_counts / self.rater_counts.sum()
        scores = popularity * POPULARITY_WEIGHT
        for preference in preferences:
            if preference["item_id"] not in self.item_ids:
                continue
            item = self.item_ids.get_loc(preference["item_id"])
            similarity = self.similarity_to(item)
            nearest = np.argsort(-similarity)[:NEIGHBOURS]
            liking = (preference["rating"] or RATING_OF_A_PICK) - NEUTRAL_RATING
            scores[nearest] += similarity[nearest] * liking
            scores[item] = -np.inf  # the person knows this one already
        best = np.argsort(-scores)[:count]
        return self.item_ids[best].tolist()


def serve(model: ItemKnn, port: int, secret: str) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            authorization = self.headers.get("Authorization", "")
            if secret and not hmac.compare_digest(authorization, f"Bearer {secret}"):
                self.send_error(HTTPStatus.UNAUTHORIZED)
                return
            body = self.rfile.read(int(self.headers["Content-Length"]))
            request = json.loads(body)
            # Each round gets the next n items of one long list.
            length = request["n"]
            so_far = model.recommend(request["preferences"], length * request["round"])
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"items": so_far[-length:]}).encode())

    print(f"Serving {len(model.item_ids)} items at http://127.0.0.1:{port}/recommend", flush=True)
    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Item-kNN for blindtaste. Set KNN_SECRET to require a bearer token."
    )
    parser.add_argument(
        "ratings", help="CSV with a header; the first two columns are user and item"
    )
    parser.add_argument("--port", type=int, default=8790)
    arguments = parser.parse_args()
    serve(ItemKnn(arguments.ratings), arguments.port, os.environ.get("KNN_SECRET", ""))


if __name__ == "__main__":
    main()
