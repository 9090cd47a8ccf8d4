import pytest

from absa_core import InputError, read_reviews
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.merge import check_files

BODY = "The soup was cold and the waiter did not care."
OTHER = "Thank you for telling us and do come again."


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Review Title,Review", f"Cold soup,{BODY}"),
        ("summary,reviewText,reviewerName", f"Cold soup and no care,{BODY},A guest"),
        ("verified_reviews,feedback", f"{BODY},0"),
        ("content,replyContent", f"{BODY},{OTHER}"),
        ("text,responseFromOwnerText,reviewUrl", f"{BODY},{OTHER},https://example.com/a"),
        (
            "Review Shop,Review Created Long Ago On,Review Content",
            f"Old Town,5 Jan 2024 10:00 AM,{BODY}",
        ),
        ("title.label,content.label,content.type", f"Cold,{BODY},text"),
        ("hotel,reviewer_comments", f"Harbour,{BODY}"),
        ("product_description,comments", f"{OTHER},{BODY}"),
        ("review_type,review_body,review", f"guest,{BODY},positive"),
    ],
)
def test_the_text_is_found_among_columns_like_it(saved, header, row):
    assert read_reviews(saved(f"{header}\n{row}\n"))["text"].to_pylist() == [BODY]


def test_a_survey_question_is_found_by_its_answers(saved):
    path = saved(f"Exported answers\nTimestamp,Age,What did you think?\n2024-03-01,31,{BODY}\n")
    with pytest.warns(match="What did you think.*--text-column"):
        assert read_reviews(path)["text"].to_pylist() == [BODY]


ORIGINAL = "La sopa estaba fría y al camarero le dio igual."


@pytest.mark.parametrize(
    ("header", "rows", "texts"),
    [
        ("text,textTranslated", f"{ORIGINAL},{BODY}\n{OTHER},", [ORIGINAL, OTHER]),
        ("text.text,originalText.text", f"{BODY},{ORIGINAL}\n{OTHER},{OTHER}", [ORIGINAL, OTHER]),
        ("originalText,text", f"{ORIGINAL},{BODY}\n,{OTHER}", [BODY, OTHER]),
        (
            "snippet,full.original,full.translated",
            f"{BODY},{ORIGINAL},{BODY}",
            [ORIGINAL],
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*going by its content")
def test_of_a_text_and_its_translation_one_is_read_and_no_review_lost(saved, header, rows, texts):
    with pytest.warns(match="one text and its translation.*--text-column"):
        assert read_reviews(saved(f"{header}\n{rows}\n"))["text"].to_pylist() == texts


@pytest.mark.parametrize(
    ("header", "day", "typed", "rating"),
    [
        ("Fecha;Puntuación;Comentario", "14 de diciembre de 2024", "4,5 de 5 estrellas", 4.5),
        ("Date;Note;Avis", "14 décembre 2024", "4", 4),
        ("Datum;Sterne;Bewertung", "14. Dezember 2024", "★★★★☆", 4),
        ("Date;Note;Said", "14 December 2024", "Table 4", None),
    ],
)
def test_columns_are_found_under_names_in_other_languages(saved, header, day, typed, rating):
    with pytest.warns(match="going by its content"):
        (row,) = read_reviews(saved(f"{header}\n{day};{typed};{ORIGINAL}\n")).to_pylist()
    assert (row["text"], str(row["date"].date()), row["rating"]) == (ORIGINAL, "2024-12-14", rating)


@pytest.mark.parametrize(
    "header", ["review,comment", "pros,cons", "Q1,Q2", "pros_translated,cons_translated"]
)
def test_two_possible_texts_are_both_shown(saved, header):
    path = saved(f"{header}\n{BODY},{OTHER}\n")
    for read in (read_reviews, lambda path: check_files(path, ReadOptions())):
        with pytest.raises(InputError, match=f"(?s){BODY}.*{OTHER}.*--text-column"):
            read(path)
    second = header.split(",")[1]
    assert read_reviews(path, text_column=f" {second.upper()}")["text"].to_pylist() == [OTHER]


def test_a_missing_column_is_refused_with_those_there_are(saved):
    path = saved("name,address,price\nCafe,12 High Street Old Town,4\n")
    with pytest.raises(InputError, match="--text-column one of: 'name', 'address', 'price'"):
        read_reviews(path)
    with pytest.raises(InputError, match=r"no column 'adress'. Did you mean 'address'"):
        read_reviews(path, text_column="adress")


def test_a_title_is_analysed_on_request(saved):
    path = saved("title,text\nCold,The soup.\nOnly a title,\n,Only a text\n")
    with pytest.warns(match='1 of 3 rows have a title but no text. Give --title-column "title"'):
        plain = read_reviews(path)
    titled = read_reviews(path, title_column="title")
    assert titled["text"].to_pylist() == ["Cold\n\nThe soup.", "Only a title", "Only a text"]
    assert titled["review_id"] == plain["review_id"]


def test_clashing_repeated_and_missing_names_lose_nothing(saved):
    path = saved(",text,Sentiment,status,input_status,row,note,note\n0,Good,a,b,c,d,e,f\n")
    row = read_reviews(path).to_pylist()[0]
    assert dict(list(row.items())[11:]) == {
        "column_1": "0",
        "input_Sentiment": "a",
        "input_status": "b",
        "input_status_2": "c",
        "input_row": "d",
        "note": "e",
        "note_2": "f",
    }


def test_roles_go_to_the_reviews_own_columns(saved):
    path = saved(
        "user_id,reviewId,reply_date,publishAt,publishedAtDate,rating_count,totalScore,stars,text\n"
        "u1,r9,2024-05-05,2 months ago,2024-03-01,120,4.4,2,Good\n"
    )
    row = read_reviews(path).to_pylist()[0]
    assert (row["review_id"], row["date_raw"], row["rating"]) == ("r9", "2024-03-01", 2)
    row = read_reviews(path, id_column="user_id", rating_column="none").to_pylist()[0]
    assert (row["review_id"], row["rating"], row["stars"]) == ("u1", None, "2")


def ids(path, **options):
    return read_reviews(path, **options)["review_id"].to_pylist()


def test_an_id_lasts_from_one_export_to_the_next(saved):
    first = ids(
        saved('row,date,text\n1,2024-03-01,"Café\nsoup"\n2,2024-03-02,Fine\n3,2024-03-02,Fine\n')
    )
    later = "row;date;text\n1;9 Mar 2024;Fine\n2;2 Mar 2024 10:30;Fine \n3;2 Mar 2024;Fine\n"
    second = ids(saved(later + '4;1 Mar 2024;"Cafe\u0301\r\nsoup"\n'))
    assert len(set(first)) == 3
    assert second[1:] == [first[1], first[2], first[0]]
    assert second[0] not in first


def test_made_ids_never_change_since_users_store_them(saved):
    assert ids(saved("date,text\n2024-03-01,Good soup\n")) == ["h974f57fbeb26f936"]


def test_a_relative_date_is_no_part_of_an_id(saved):
    march = ids(saved("date,text\na week ago,Good soup\n"), as_of="2024-03-09")
    assert ids(saved("date,text\n3 months ago,Good soup\n"), as_of="2024-06-30") == march


def test_a_products_id_and_a_missing_id_are_replaced(saved):
    assert len(set(ids(saved("id,text\nB01,Good\nB01,Bad\nB01,Fair\n")))) == 3
    given, made = ids(saved("id,text\nx7,Good\n,Bad\n"))
    assert (given, len(made)) == ("x7", 17)


def test_repeats_are_marked_across_files_but_short_texts_are_not(saved):
    first = saved(f"id,text\na,{BODY}\nb,Excellent\nc,Excellent\nd,{BODY} \n", "a.csv")
    second = saved(f"id,text\ne,{BODY}\nb,Excellent\nf,\ng,\n", "b.csv")
    marks = read_reviews([first, second])["duplicate_of"].to_pylist()
    assert marks == [None, None, None, "a", "a", "b", None, None]
