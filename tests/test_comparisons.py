"""Topics' shares by group and over time."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import planted_texts
from scipy import stats

from advtopics import InputError, fit_topics
from advtopics.topics.comparisons import Comparison, by_group, over_time

MONTHS = pd.date_range("2022-01-01", periods=24, freq="MS").repeat(300)
PROGRESS = np.linspace(0, 1, 24).repeat(300)


@given(st.integers(1, 500), st.floats(0, 1))
def test_the_interval_is_wilsons(total, share):
    count = round(share * total)
    found = Comparison(["a"], np.array([[count]]), np.array([total])).interval
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert np.ravel(found) == pytest.approx([expected.low, expected.high], abs=1e-9)


def test_noise_is_seldom_called_a_trend_or_a_difference():
    random = np.random.default_rng(0)
    timelines = [over_time(random.integers(20, size=len(MONTHS)), 20, MONTHS.astype(str)) for _ in range(40)]
    assert np.mean([bool({"rising", "falling"} & set(found.trends)) for found in timelines]) <= 0.1
    assert np.mean([found.differences.any() for found in timelines]) <= 0.1


def test_a_rise_a_fall_and_a_burst_are_told_apart():
    burst = np.where(MONTHS == "2023-09-01", 0.3, 0.02)
    shares = np.column_stack([0.1 + 0.1 * PROGRESS, 0.2 - 0.1 * PROGRESS, burst, 0.1 + 0 * burst])
    topics = (np.random.default_rng(0).random((len(MONTHS), 1)) > shares.cumsum(axis=1)).sum(axis=1)
    timeline = over_time(np.where(topics == 4, -1, topics), 4, MONTHS)
    assert timeline.trends == ["rising", "falling", "uneven", "steady"]
    assert timeline.period == "month" and [timeline.labels[n] for n in timeline.differences[2].nonzero()[0]] == [
        "2023-09"
    ]


@pytest.mark.parametrize(
    ("step", "n_dates", "period"), [("D", 20, "day"), ("D", 200, "week"), ("D", 1000, "month"), ("YS", 3, "year")]
)
def test_the_period_suits_the_dates_even_with_a_stray_one(step, n_dates, period):
    dates = [*pd.date_range("2020-01-01", periods=n_dates, freq=step).repeat(6000 // n_dates), "1970-01-01"]
    timeline = over_time(np.zeros(len(dates), int), 1, dates)
    assert timeline.period == period and len(timeline.labels) <= 60 and timeline.totals.sum() == len(dates)


def test_groups_are_as_a_reader_would_see_them():
    def groups(cells):
        found = by_group(np.zeros(len(cells), int), 1, cells)
        return dict(zip(found.labels, found.totals.tolist(), strict=True))

    assert list(groups(["b", "North", "north ", "North", None, "", "NA"]).items())[0] == ("North", 3)
    assert groups(["b", None, float("nan"), pd.NA, "NA"]) == {"NA": 1, "b": 1, "(blank)": 3}
    assert list(groups([10, 9.0, "9", 2, 10])) == ["2", "9", "10"]
    assert groups(range(100)) == {f"{low} to {low + 19}": 20 for low in range(0, 100, 20)}
    assert len(groups([f"{code:05}" for code in range(100)])) == 100
    assert groups([None, ""]) == {"(blank)": 2}
    with pytest.raises(InputError, match="1,001 groups"):
        groups([f"user{n}" for n in range(1001)])


def test_the_data_frames_agree_with_transform():
    texts, labels = planted_texts()
    sheet = pd.DataFrame({"text": texts, "kind": labels, "day": [f"{1 + n // 10}/3/2024" for n in range(240)]})
    sheet.loc[0, ["text", "day"]], sheet.index = ["", "soon"], sheet.index + 100
    topics = fit_topics(sheet["text"])
    found = topics.transform(sheet["text"])["topic"]
    pd.testing.assert_series_equal(topics.documents(sheet["text"])["topic"], found)
    frame = topics.by_group(sheet["text"], sheet["kind"])
    counts = frame.pivot(index="topic", columns="group", values="documents")
    np.testing.assert_array_equal(counts, pd.crosstab(found, sheet["kind"]))
    assert (frame["total"] == 60).all() and (frame["differs"] == "higher").sum() == 4
    assert frame["share"].between(frame["low"], frame["high"]).all()
    with pytest.warns(UserWarning, match='1 of 240 documents have no date.*"soon"'):
        frame = topics.over_time(sheet["text"], sheet["day"], "week")
    assert frame["documents"].sum() == 239 and frame["start"].min() == pd.Timestamp("2024-02-26")
    assert set(frame["trend"]) == {"steady"} and set(frame["name"]) == set(topics.names())
    with pytest.raises(InputError, match="3 groups for 240 documents"):
        topics.by_group(texts, list("abc"))
