import pytest

from sanso.base.errors import SansoError


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at http://ann:hunter2@host:5000/x", "at http://host:5000/x"),
        ("postgresql+psycopg://ann:p@ss:w@db/mlflow", "postgresql+psycopg://db/mlflow"),
        ("postgresql://ann:pa/ss@db/mlflow", "postgresql://db/mlflow"),
        ("https://token@host and https://a:b@other", "https://host and https://other"),
        ("postgresql://db/x?password=hunter2&user=ann", "postgresql://db/x?password=***&user=ann"),
        ("Bad key sk-0123456789.", "Bad key ***."),
        ("http://host:5000/prompts/a@2, ann@example.com", "http://host:5000/prompts/a@2, ann@example.com"),
        ("http://[::1]:5000/a@2", "http://[::1]:5000/a@2"),
    ],
)
def test_an_error_s_text_holds_no_secret(monkeypatch, text, shown):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789\n")
    assert str(SansoError(text)) == shown
