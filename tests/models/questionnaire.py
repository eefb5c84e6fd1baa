"""The 701 real adults, split 70/30 thirty times."""

from functools import cache

from sklearn.model_selection import train_test_split

from bench.data.tables.uci import load_uci

DROPPED = {
    "all": [],
    "no_result": ["result"],
    "no_items": ["result", *(f"A{item}_Score" for item in range(1, 11))],
}


@cache
def adult_splits(data_dir, columns="all"):
    """A list of (X_train, X_test, y_train, y_test)."""
    adults = load_uci(
        data_dir, "adult", drop=DROPPED[columns], missing="zero", categories="numbered"
    )
    assert len(adults) == 701
    return [
        train_test_split(adults.features, adults.labels, test_size=0.3, random_state=seed)
        for seed in range(30)
    ]
