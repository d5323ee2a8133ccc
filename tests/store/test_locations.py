import pytest

from benchmarks.serving.harness import free_port
from connote.errors import InputError
from connote.store import Store, StoreError


@pytest.mark.parametrize(
    "pattern",
    [
        "postgresql://me:hunter2%25@{address}/db",
        "postgres://me@{address}/db?password=hunter2",
        "postgres://{address}/db?password=my@{address}/hunter2",
        "postgresql://me:my@hunter2@{address}/db",
        "postgresql://me:my/hunter2@{address}/db",
        "postgresql://me:hunter2@127.0.0.1:port/db",
        "postgresql://me;hunter2@{address}/db",
        "postgresql://me:hunter2{address}/db",
        "postgresql://{address}/db;Password=hunter2",
        "postgresql://{address}/db&password=hunter2",
        "postgresql://{address}/db?sslmode=require;password=hunter2",
        "mysql://me:hunter2@{address}/db",
        "jdbc:postgresql://{address}/db?password=hunter2",
        "postgresql:/me:hunter2@{address}/db",
        "postgresql//me:hunter2@{address}/db",
        "postgresql//{address}/db",
        "/{folder}/me:hunter2@{address}/db",
        "me:hunter2@{address}/db",
        "me@{address}/db",
        "{address}/db",
        "host={address} password=hunter2",
        "host={address} dbname=db",
        "Server={address};User Id=me;Password=hunter2",
        "Server={address};PWD = hunter2",
        "$DATABASE_URL",
    ],
)
def test_a_mistyped_url_shows_no_password_and_creates_nothing(pattern, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((StoreError, InputError)) as failure:
        Store(pattern.format(address=f"127.0.0.1:{free_port()}", folder=tmp_path)).prepare()
    assert "hunter2" not in str(failure.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "path",
    ["shop@2.db", "run-10:30.db", "day=3/s.db", "postgres/s.db", "./me@work/s.db", "sqlite:///a:b@c/s.db"],
)
def test_an_odd_path_is_still_a_path(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Store(path).url == f"sqlite:///{tmp_path / path.removeprefix('sqlite:///')}"
