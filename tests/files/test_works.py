import json
import zipfile
from datetime import datetime

import pandas as pd
import pytest
from openpyxl import Workbook

from sanso.base.errors import SansoError
from sanso.files import tables, text
from sanso.files.works import Reading, read_works
from sanso.workflows.uploads import works_in

RECORDS = [
    {"work_id": "007", "text": '彼は言った, "行こう";\n二行目。', "hero": "NA"},
    {"work_id": "NA", "text": "=SUM(A1) {{ outputs }}", "hero": "1.50"},
]
FRAME = pd.DataFrame(RECORDS)
CSV = FRAME.to_csv(index=False, lineterminator="\n")


def records(works):
    return [{"work_id": work.id, "text": work.text, **work.inputs} for work in works]


def read(folder, name, content, **reading):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_works(folder / name, Reading(**reading))


def workbook(folder, *sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(folder / "w.xlsx")
    return book


FORMS = {
    "plain.csv": CSV,
    "bom.csv": CSV.encode("utf-8-sig"),
    "japanese-excel.csv": CSV.replace("\n", "\r\n").encode("cp932"),
    "unicode-text.tsv": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "old-mac.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "tabs.CSV": FRAME.to_csv(index=False, sep="\t"),
    "pipes.csv": FRAME.to_csv(index=False, sep="|"),
    "spaces.csv": CSV.replace(",text,", ", text, ").replace("007,", "007, ").replace(",NA", ", NA"),
    "header-case.csv": CSV.replace("work_id,text", " Work ID ,ＴＥＸＴ"),
    "title.csv": f"Stories, spring\n\n{CSV}",
    "title-like-a-header.csv": f"Text,,\n{CSV}",
    "empty-rows.csv": f"{CSV}\n,,\n  \n",
    "repeated-header.csv": f"{CSV}work_id,text,hero\n",
    "row-numbers.csv": FRAME.to_csv(),
    "list.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"title": "Spring", "works": RECORDS}),
    "columns.json": FRAME.to_json(),
    "lines.jsonl": "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS),
    "lines.json": "\n".join(map(json.dumps, RECORDS)).replace("\\n", "\\r\\n"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_works(tmp_path, name):
    assert records(read(tmp_path, name, FORMS[name])) == RECORDS


def test_a_table_inside_a_text_is_not_the_header(tmp_path):
    story = "A list:\n| text | a | b |\n| x | y | z |"
    assert records(read(tmp_path, "w.csv", f'work_id,text\n1,"{story}"')) == [{"work_id": "1", "text": story}]


def test_a_long_text_and_an_empty_one_are_works(tmp_path):
    works = read(tmp_path, "w.csv", f"work_id,text\na,{'x' * 200_000}\nb,\n")
    assert [len(work.text) for work in works] == [200_000, 0]


def test_excel_with_notes_and_a_title(tmp_path):
    rows = [["Spring"], [], [None, *RECORDS[0]], *([None, *record.values()] for record in RECORDS)]
    workbook(tmp_path, [["Read me"]], rows)
    assert records(read_works(tmp_path / "w.xlsx")) == RECORDS


def test_excel_values_read_as_they_show(tmp_path):
    book = workbook(
        tmp_path,
        [["work_id", "text", "a", "b", "c", "d"], [7, "x_x000D_\ny", 3.0, True, datetime(2024, 1, 2)]],
    )
    book.worksheets[1]["A2"].number_format = "000"
    book.save(tmp_path / "w.xlsx")
    expected = {"work_id": "007", "text": "x\ny", "a": "3", "b": "TRUE", "c": "2024-01-02", "d": ""}
    assert records(read_works(tmp_path / "w.xlsx")) == [expected]


def rewrite_sheet(file, old, new):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts["xl/worksheets/sheet2.xml"]
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data.replace(old, new) if name.endswith("sheet2.xml") else data)


def test_a_formula_that_excel_calculated_gives_its_result(tmp_path):
    workbook(tmp_path, [["text", "n"], ["a", "=1+1"]])
    rewrite_sheet(tmp_path / "w.xlsx", b"</f><v />", b"</f><v>2</v>")
    assert read_works(tmp_path / "w.xlsx")[0].inputs == {"n": "2"}


@pytest.mark.parametrize(
    ("ending", "message"),
    [(b"</broken>", "is not an Excel file"), (b" " * 2**21 + b"</sheetData>", "is larger than 1 MB")],
    ids=["damaged", "huge-once-unpacked"],
)
def test_a_bad_workbook_is_refused(tmp_path, monkeypatch, ending, message):
    monkeypatch.setattr(text, "MAX_MEGABYTES", 1)
    workbook(tmp_path, [["text"], *[["a"]] * 2000])
    rewrite_sheet(tmp_path / "w.xlsx", b"</sheetData>", ending)
    with pytest.raises(SansoError, match=message):
        read_works(tmp_path / "w.xlsx")


def test_two_sheets_of_works_are_not_guessed_between(tmp_path):
    workbook(tmp_path, [["text"], ["a"]], [["text"], ["b"]])
    with pytest.raises(SansoError, match="has several sheets with such a table"):
        read_works(tmp_path / "w.xlsx")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("w.csv", "", "w.csv has no column named text."),
        ("w.csv", "id,story\n1,a", "w.csv has no column named text. It has: id, story."),
        ("w.csv", "work_id,text\n", "w.csv has no rows."),
        ("w.csv", "text,Text\na,b", "line 1: the column text is repeated."),
        ("w.csv", 'work_id,text\n1,"a\nb"\n1,c', "line 4: the work_id 1 is already on line 2."),
        ("w.csv", "work_id,text\n1,Hello, world", "line 2: it has more cells than the header."),
        ("w.csv", "work_id,text\n1,first\nsecond", "line 3: it has fewer cells than the header."),
        ("w.csv", 'work_id,text\n1,a\n2,"b\n3,c', "line 3: its quotes do not match"),
        ("w.csv", "text,,a\nx,y,z", "line 2: it has a value in a column with no name."),
        ("w.csv", "work_id,text,n\n1,a,2\nTotal,,2", "line 3: it has no text. Delete the row"),
        ("w.csv", "work_id,text,n\n,,(years)\n1,a,2", "line 2: it has no text. Delete the row"),
        ("w.csv", f"work_id,text\n{'x' * 251},a", "a work_id or title has at most 250 characters."),
        ("w.csv", "file\n../other.txt", "../other.txt is not a text file beside the table."),
        ("w.csv", "file\ngone.txt", "gone.txt: No such file or directory."),
        ("w.csv", "text\n" + "a\n" * 11, "w.csv has more than 10 rows."),
        ("w.jsonl", '{"text": "a"}\n\n{"text": ', "line 3: this is not JSON"),
        ("w.jsonl", '{"text": "a"}\n{"story": "b"}', "line 2: it has no text."),
        ("w.json", '[{"text": "a", "text": "b"}]', "the key text is repeated"),
        ("w.json", '["a"]', "expected an object with named fields."),
        ("w.json", '[{"text": "a\\ud83d"}]', "it holds half of a character"),
        ("w.json", '{"text": "a", "x": ' + "[" * 60 + "]" * 60 + "}", "nested more than 50 levels deep."),
        ("w.json", "[" * 100_000, "nested more than 50 levels deep."),
        ("w.xlsx", "text\na", "w.xlsx is not an Excel file"),
        ("w.xls", "", "Save it as .xlsx or .csv."),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(tables, "MAX_ROWS", 10)
    with pytest.raises(SansoError) as error:
        read(tmp_path, name, content)
    assert message in str(error.value)


def test_a_folder_is_read_in_natural_order_without_its_clutter(tmp_path):
    for name in ("10.md", "2.txt", "007.TXT", "._2.txt", "cover.png"):
        (tmp_path / name).write_bytes(f"\u3000{name}\r\nend\r\n".encode())
    (tmp_path / "old.md").mkdir()
    assert [(work.id, work.text) for work in read_works(tmp_path)] == [
        ("2", "\u30002.txt\nend"),
        ("007", "\u3000007.TXT\nend"),
        ("10", "\u300010.md\nend"),
    ]


def test_a_table_can_name_the_text_files_beside_it():
    works = works_in([("index.csv", b"work_id,file,hero\nw1,a.txt,Bo"), ("a.txt", b"Once.")])
    assert records(works) == [{"work_id": "w1", "text": "Once.", "hero": "Bo"}]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.txt", "a.txt"], "Two files are named a.txt."),
        (["a.txt", "a.md"], "they would share a work_id"),
        (["a.csv", "b.csv"], "There are several tables: a.csv, b.csv."),
        (["a.csv", "b.txt"], "There is both a table of works, a.csv, and text files."),
        (["a.pdf"], "There is no table, .txt file or .md file to import."),
    ],
)
def test_an_unclear_set_of_files_is_refused(names, message):
    with pytest.raises(SansoError, match=message):
        works_in([(name, b"text\na") for name in names])


@pytest.mark.parametrize("name", FORMS)
def test_every_form_lists_its_fields_and_takes_a_choice(tmp_path, name):
    content = FORMS[name]
    encoding = {"japanese-excel.csv": "cp932", "unicode-text.tsv": "utf-16"}.get(name, "utf-8")
    content = content.decode(encoding) if isinstance(content, bytes) else content
    for old, new in {
        "text": "Story",
        "ＴＥＸＴ": "Story",
        "Text": "Story",
        "work_id": "no",
        "Work ID": "no",
    }.items():
        content = content.replace(old, new)
    with pytest.raises(SansoError, match="It has: no, Story, hero"):
        read(tmp_path, name, content.encode(encoding))
    assert records(read(tmp_path, name, content.encode(encoding), text="story", id="no")) == RECORDS


def test_a_nested_field_can_be_the_text_and_its_siblings_are_no_input(tmp_path):
    line = json.dumps({"n": 81, "topic": "tea", "choices": [{"turns": ["First.", "Second."]}]})
    with pytest.raises(SansoError, match=r"It has: n, topic, choices\.0\.turns\.0, choices\.0\.turns\.1\."):
        read(tmp_path, "w.jsonl", f"{line}\n{line}")
    works = read(tmp_path, "w.jsonl", line, text="choices.0.turns.1", id="n")
    assert records(works) == [{"work_id": "81", "text": "Second.", "topic": "tea"}]
    with pytest.raises(SansoError, match="no column named number"):
        read(tmp_path, "w.jsonl", line, text="topic", id="number")


TURNS = [
    ("system", "Be brief."),
    ("user", "Hi"),
    ("assistant", "Hello."),
    ("user", "When?"),
    ("assistant", "At nine."),
]
MESSAGES = [{"role": role, "content": content} for role, content in TURNS]
SHARED = [
    {"from": {"user": "human", "assistant": "gpt"}.get(role, role), "value": text} for role, text in TURNS
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.jsonl", json.dumps({"messages": MESSAGES})),
        ("w.json", json.dumps([{"conversations": SHARED}])),
        ("w.jsonl", json.dumps({"text": [*SHARED, {"from": "human", "value": "Thanks"}]})),
        ("w.csv", pd.DataFrame({"chat": [json.dumps(MESSAGES)]}).to_csv(index=False)),
    ],
    ids=["messages", "sharegpt", "unanswered", "cell"],
)
def test_a_chat_is_its_last_reply_after_the_earlier_turns(tmp_path, name, content):
    (work,) = read(tmp_path, name, content)
    assert (work.text, work.inputs) == (
        "At nine.",
        {"messages": MESSAGES[1:-1], "system_prompt": "Be brief."},
    )


def test_a_chat_that_ends_in_a_question_is_not_taken_for_the_text(tmp_path):
    with pytest.raises(SansoError, match="It has: messages, output"):
        read(tmp_path, "w.jsonl", json.dumps({"messages": MESSAGES[:-1], "output": "At nine."}))


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    rows = [["Spring"], ["text", "policy"], ["a", "30 days"], ["b"], ["c"], [], ["d"]]
    book = workbook(tmp_path, rows)
    for cells in "A1:B1", "B3:B6":
        book.worksheets[1].merge_cells(cells)
    book.save(tmp_path / "w.xlsx")
    works = read_works(tmp_path / "w.xlsx")
    assert [(w.text, w.inputs["policy"]) for w in works] == [
        ("a", "30 days"),
        ("b", "30 days"),
        ("c", "30 days"),
        ("d", ""),
    ]
