"""The page, driven in a real browser."""

import re
import shutil

import pandas as pd
import pytest
from planted import planted_texts
from playwright.sync_api import expect, sync_playwright

from advtopics import fit_topics
from advtopics.topics.page import documents

MARKUP = "</script><!--<script><img src=x onerror=\"document.title='changed'\"><b>bold</b>"
FORMULA = '=HYPERLINK("x","y")'
LONG = "The " + "anchor and harbour and tide and " * 40 + "lighthouse at last."
TEXTS, LABELS = planted_texts(480)
EXTRAS = ["A kid and a woman near it.", "It was at the White House.", "They had a ship.", "Written in C++ too."]
# Each extra is in all four themes, and in each differently, so that it is no boilerplate.
TEXTS = [f"{text[:-1]} {EXTRAS[n // 4 % 4]}" if n < 64 else text for n, text in enumerate(TEXTS)]
SHEET = pd.DataFrame({"text": [*TEXTS, f"{MARKUP} {TEXTS[70]}", f"{FORMULA} {TEXTS[74]}", LONG, "A zebra."]})
SHEET["kind"] = [MARKUP if label == "sea" else label for label in [*LABELS, "sea", "sea", "sea", "farm"]]
SHEET["day"] = [f"2024-{6 + n % 7 if kind == 'music' else 1 + n % 11}-15" for n, kind in enumerate(SHEET["kind"])]
SEA = "=Sea <i>&amp;"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def topics():
    fitted = fit_topics(SHEET["text"], 4)
    return fitted.edit(names={fitted.transform(["anchor tide"])["topic"][0]: SEA})


@pytest.fixture
def visit(browser, topics, tmp_path):
    """Write a page and open it. It may raise no error and ask for nothing."""
    context, faults = browser.new_context(offline=True), []
    context.set_default_timeout(10_000)

    def opened(fragment="", width=1200, model=topics, texts=SHEET["text"], **options):
        if isinstance(texts, pd.Series):
            options = {"by": SHEET[["kind"]], "time": SHEET["day"], "source": "reviews.csv"} | options
        model.report(tmp_path / "page.html", texts, **options)
        page, address = context.new_page(), (tmp_path / "page.html").as_uri()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith((address, "blob:")) or faults.append(request.url))
        page.set_viewport_size({"width": width, "height": 700})
        page.goto(address + fragment)
        return page

    yield opened
    context.close()
    assert not faults


def searched(page, query):
    page.get_by_role("searchbox").fill(query)
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text(f"Search: {query}")
    return page.locator("#detail")


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return pd.read_csv(download.value.path(), encoding="utf-8-sig")


def test_the_first_lines_say_what_the_data_is(visit):
    page = visit()
    expect(page.locator("h1")).to_have_text("4 topics in 484 documents")
    expect(page.locator("#lede")).to_contain_text("from reviews.csv, dated 15 January 2024 to 15 December 2024")
    expect(page.locator("#lede")).to_contain_text("1 (0.2%) fit none")
    expect(page.locator("#overview")).to_contain_text("is rising")


@pytest.mark.parametrize(
    ("query", "marked"),
    [("kids", "kid"), ("Women", "woman"), ("white houses", "White House"), ("ships", "ship"), ("c++", "C++")],
)
def test_search_finds_any_form_in_every_topic(visit, topics, query, marked):
    found = searched(visit(), query)
    assert sorted(found.locator(".topics a").all_inner_texts()) == sorted(topics.names())
    expect(found.locator("#found")).to_contain_text("16 documents")
    assert set(found.locator("mark").all_inner_texts()) == {marked}


def test_search_agrees_with_the_tokeniser_and_invents_nothing(visit, topics):
    page, counts = visit(), topics.vectorizer.transform(SHEET["text"])
    holders = (counts[:, topics.vectorizer.transform(["galaxies orbiting"]).indices] > 0).sum(axis=1) == 2
    expect(searched(page, "galaxies orbiting").locator("#found")).to_contain_text(f"{holders.sum()} documents")
    expect(searched(page, "house").locator("#found")).to_contain_text("16 documents")  # and no lighthouse
    for absent in ("shirt", "constructor"):
        expect(searched(page, absent)).to_contain_text("is not among the model's words")
        assert page.locator("#detail .topics a").count() == page.locator(".documents li").count() == 0
    expect(searched(page, "zebra").locator(".documents li")).to_contain_text("No topic")
    expect(searched(page, "teles")).to_contain_text("Words that begin so: telescope")


def test_a_page_without_documents_still_finds_a_words_topics(visit):
    found = searched(visit(texts=None), "women")
    assert found.locator(".topics .figure").all_inner_texts() == ["4 documents"] * 4
    assert found.locator(".documents").count() == 0


def test_choosing_topics_and_going_back_by_keyboard(visit, topics):
    page, names = visit(), topics.names()
    for key in ("Escape", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#detail h2")).to_be_focused()
    for key in ("Escape", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#detail h2")).to_have_text(f"1 {names[1]}")
    page.keyboard.press("/")
    page.keyboard.type("comet", delay=200)
    expect(page.locator("#detail h2")).to_have_text("Search: comet")
    page.go_back()
    page.go_back()
    expect(page.locator("#detail h2")).to_have_text(f"0 {names[0]}")
    expect(page.locator("#detail h2")).to_be_focused()
    expect(page.locator("nav [aria-current]")).to_contain_text(names[0])
    assert page.url.endswith("#topic=0") and page.evaluate("scrollY") == 0


def test_every_view_has_a_link_and_a_bad_one_shows_the_overview(visit, topics):
    page = visit(f"#topic={topics.names().index(SEA)}")
    page.locator(".groups a", has_text="bold").click()
    expect(page.locator("#detail")).to_contain_text(f"Documents of {MARKUP}")
    shown = page.locator("#detail").inner_text()
    page.reload()
    assert page.locator("#detail").inner_text() == shown
    expect(visit("#topic=99&by=7&group=x").locator("#overview")).to_be_visible()


def test_all_of_a_topics_documents_can_be_read_and_stay_text(visit, topics):
    page = visit(f"#topic={topics.names().index(SEA)}")
    while (more := page.locator(".documents + button")).is_visible():
        more.click()
    assert re.search(r"(anchor|harbour|tide|and) … Read all", page.locator(".documents").inner_text())
    page.get_by_role("button", name="Read all").click()
    expected = topics.documents(SHEET["text"]).query("topic_name == @SEA")["text"]
    assert sorted(page.locator(".documents p[dir]").all_inner_texts()) == sorted(expected)
    assert any(MARKUP in text for text in expected) and page.locator("img, b, i").count() == 0
    assert page.title().endswith("4 topics in 484 documents")


def test_downloads_are_the_librarys_tables_and_run_no_formula(visit, topics):
    page = visit()
    table = downloaded(page, "Topics")
    assert table["documents"].tolist() == topics.table()["size"].tolist() and f"'{SEA}" in set(table["name"])
    columns, expected = ["documents", "total", "share", "low", "high"], topics.by_group(SHEET["text"], SHEET["kind"])
    pd.testing.assert_frame_equal(downloaded(page, "Shares by kind")[columns], expected[columns], atol=1e-4)
    rows = downloaded(page, "Documents")
    assert rows["text"].tolist() == [f"'{text}" if text[0] == "=" else text for text in SHEET["text"]]
    assert rows["kind"].tolist() == SHEET["kind"].tolist() and rows["topic"].isna().sum() == 1


def test_a_phone_shows_the_list_or_one_view_and_never_scrolls_sideways(visit):
    page = visit(width=320)
    assert page.get_by_role("searchbox").bounding_box()["y"] < 400
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.locator("nav a", has_text="Sea").click()
    expect(page.locator("nav")).to_be_hidden()
    assert page.locator("#detail h2").bounding_box()["y"] < 300 and page.locator(".chart").bounding_box()["width"] > 280
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.get_by_role("link", name="All topics").click()
    expect(page.locator("nav a", has_text="Sea")).to_be_focused()


def test_the_summary_prints_on_three_pages_at_most_from_any_view(visit):
    page = visit("#topic=3", model=fit_topics(SHEET["text"], 48, "nmf", settings={"n_iterations": 5}))
    page.emulate_media(media="print")
    expect(page.locator("#printed")).to_contain_text("8 smaller topics")
    expect(page.locator("#printed")).to_be_visible()
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 3


def test_a_large_file_is_sampled_and_the_page_says_so(visit, monkeypatch):
    monkeypatch.setattr(documents, "MAX_DOCUMENTS", 100)
    monkeypatch.setattr(documents, "MAX_CHARACTERS", 14_000)
    monkeypatch.setattr(documents, "MIN_CUT", 200)
    page = visit(texts=[*[LONG] * 50, *TEXTS])
    expect(page.locator("#lede")).to_contain_text("counts them all, and lists a sample of 100")
    expect(page.locator("#overview")).to_contain_text("longest documents are shown to about")
    assert downloaded(page, "Topics")["documents"].sum() == 530
    sample = downloaded(page, "Sample of documents")
    assert sample["topic"].value_counts().min() >= 10 and sample["text"].str.len().sum() <= 14_100
    found = searched(page, "women")
    assert found.locator(".topics .figure").all_inner_texts() == ["4 documents"] * 4
    expect(found.locator("#found")).to_contain_text("in this page's sample")


def test_chinese_is_searched_by_its_words(visit):
    words = [["银行", "贷款", "利率", "股票", "基金", "投资"], ["足球", "比赛", "球员", "冠军", "教练", "联赛"]]
    texts = [
        "的".join(theme[(n + step) % 6] for step in (0, 1 + n // 6, 5)) + "。" for theme in words for n in range(24)
    ]
    page = visit(model=fit_topics(texts, 2), texts=texts)
    found = searched(page, "足球比赛")
    expected = sum("足球" in text and "比赛" in text for text in texts)
    expect(found.locator("#found")).to_contain_text(f"{expected} documents")
    assert set(found.locator("mark").all_inner_texts()) == {"足球", "比赛"}


def test_a_neural_models_page_has_its_losses_and_its_labels(visit):
    page = visit(model=fit_topics(TEXTS, 4, "tomcat", labels=LABELS, settings={"n_steps": 20}), texts=None)
    assert page.locator(".curve").count() == 4
    page.locator("nav a").nth(1).click()
    expect(page.locator("#detail")).to_contain_text("By label")


def test_the_command_compares_columns_and_names_an_ambiguous_date(command, tmp_path):
    SHEET.assign(day=[f"{1 + n % 12}/3/2024" for n in range(len(SHEET))]).to_excel(tmp_path / "a.xlsx", index=False)
    command("fit", "a.xlsx", "-o", "m")
    report = "report", "m", "a.xlsx", "-o", "page.html"
    assert 'no column "kinds". Its columns are: text, kind, day' in command(*report, "--by", "kinds", fails=True).err
    assert "--date-order" in command(*report, "--time", "day", fails=True).err
    assert "Name that file" in command("report", "m", "-o", "page.html", "--by", "kind", fails=True).err
    assert not (tmp_path / "page.html").exists()
    command(*report, "--by", "Kind", "--time", "day", "--date-order", "dmy")
    text = " ".join(re.sub("</?bdi>", "", (tmp_path / "page.html").read_text()).split())
    assert "from a.xlsx (text), dated 1 March 2024 to 12 March 2024" in text and "What stands out by kind" in text
