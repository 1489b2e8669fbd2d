"""A small live recommender for blindtaste: item-kNN with cosine similarity, on a file of
user,item,rating rows.

python examples/knn_server.py ratings.csv --port 8790
"""

import argparse
import hmac
import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

NEIGHBOURS = 100
SHRINKAGE = 10  # keeps two items that share a single rater from looking identical


class ItemKnn:
    def __init__(self, path: str) -> None:
        ratings = pd.read_csv(path, dtype=str)
        users = pd.factorize(ratings.iloc[:, 0])[0]
        items, self.items = pd.factorize(ratings.iloc[:, 1])
        self.seen = sparse.csc_array((np.ones(len(ratings)), (users, items)))
        self.counts = self.seen.sum(axis=0)

    def recommend(self, preferences: list[dict[str, Any]], count: int) -> list[str]:
        scores = (
            self.counts / self.counts.sum() * 1e-6
        )  # popularity settles ties, and serves someone with no picks
        picked = self.items.get_indexer([preference["item_id"] for preference in preferences])
        for item, preference in zip(picked, preferences, strict=True):
            if item >= 0:
                together = self.seen.T @ self.seen[:, [item]].toarray()[:, 0]
                similarity = together / (np.sqrt(self.counts * self.counts[item]) + SHRINKAGE)
                nearest = np.argsort(-similarity)[:NEIGHBOURS]
                scores[nearest] += similarity[nearest] * ((preference["rating"] or 5) - 2.5)
        scores[picked[picked >= 0]] = -np.inf
        return self.items[np.argsort(-scores)[:count]].tolist()


def serve(model: ItemKnn, port: int, secret: str) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if secret and not hmac.compare_digest(
                self.headers.get("Authorization", ""), f"Bearer {secret}"
            ):
                self.send_error(401)
                return
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            items = model.recommend(request["preferences"], request["n"] * request["round"])[
                -request["n"] :
            ]
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"items": items}).encode())

    print(f"Serving {len(model.items)} items at http://127.0.0.1:{port}/recommend", flush=True)
    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description="Item-kNN for blindtaste. Set KNN_SECRET to require a bearer token."
    )
    parser.add_argument(
        "ratings", help="CSV with a header; the first two columns are user and item"
    )
    parser.add_argument("--port", type=int, default=8790)
    arguments = parser.parse_args()
    serve(ItemKnn(arguments.ratings), arguments.port, os.environ.get("KNN_SECRET", ""))
