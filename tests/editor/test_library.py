import re
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from lms_plugin.web.editor.urls import urlpatterns
from speaking.models import Kind, Media, Unit
from speaking.services.assignments import create_assignment
from speaking.services.library import create_unit
from speaking.services.media import convert_next_media
from speaking.services.units import save_unit, specs_of
from tests.editor import clips
from tests.editor.forms import EVERY_KIND, READ, TEA, Editor, colleague_of, tasks_of
from tests.web.school import Classroom, Tab

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def unit_of(room, title="Mine", level="A2"):
    return create_unit(teacher=room.teaches, title=title, level=level, specs=EVERY_KIND)


def titles(tab, **query):
    return re.findall(r'"><bdi>(.*?)</bdi></a>', tab.get(reverse("web:library"), query).text)


def do(tab, unit, wish):
    return tab.post(reverse("web:unit", args=[unit.pk]), {"do": wish}).status_code


def send(tab, content, name="tasks.csv", view="import-units"):
    return tab.put(f"{reverse(f'web:{view}')}?name={name}", content)


def test_she_finds_her_own_units_first_and_searches_by_title_and_level(room):
    save_unit(school=room.school, key="shop", title="At the shop", level="A1", tasks=[READ])
    unit_of(room, "Shopping list", "B1")

    assert titles(room.teacher) == ["Shopping list", "At the shop"]
    assert titles(room.teacher, q="the SHOP") == titles(room.teacher, level="A1") == ["At the shop"]
    assert titles(room.teacher, q="b1 shop") == ["Shopping list"]
    assert titles(room.teacher, q="%") == []


def test_a_unit_is_hers_alone_until_she_shares_it_and_then_only_she_changes_it(room):
    unit, tom, stranger = unit_of(room), colleague_of(room), Classroom().teacher
    assert (titles(tom), do(tom, unit, "copy")) == ([], 404)
    assert not create_assignment(course=room.course, unit_key=unit.key).items.exists()

    do(room.teacher, unit, "share")
    assert (titles(tom), titles(stranger), do(stranger, unit, "copy")) == (["Mine"], [], 404)
    assert stranger.get(reverse("web:export-unit", args=[unit.pk])).status_code == 404
    assert [do(tom, unit, wish) for wish in ("delete", "unshare")] == [403, 403]
    assert tom.post(reverse("web:edit-unit", args=[unit.pk])).status_code == 404

    do(tom, unit, "copy")
    assert (
        Editor(tom, "edit-unit", Unit.objects.latest("pk").pk).type(0, text="Hi.").press().is_saved
    )
    assert (titles(tom), specs_of(unit)) == (["Mine (copy)", "Mine"], EVERY_KIND)


def test_an_activity_outlives_every_change_to_its_unit(room):
    unit, assignment = unit_of(room), create_assignment(course=room.course)
    Tab(room.teaches, assignment).post(reverse("web:add-unit", args=[unit.pk]))

    assert Editor(room.teacher, "edit-unit", unit.pk).type(1, answers="Tea.").press().is_saved
    assert specs_of(unit)[1] == TEA | {"answers": ["Tea."]}
    do(room.teacher, unit, "delete")

    assert (titles(room.teacher), specs_of(assignment)) == ([], EVERY_KIND)


def test_a_unit_joins_a_running_activity_only_once_she_saves(room):
    added = room.teacher.post(reverse("web:add-unit", args=[unit_of(room).pk]))
    assert len(tasks_of(room)) == 2

    Editor(room.teacher, url=added["Location"]).press()
    assert tasks_of(room)[2:] == EVERY_KIND


def test_two_tabs_on_one_unit_keep_the_new_title_and_both_edits(room):
    unit = unit_of(room)
    first, second = (Editor(room.teacher, "edit-unit", unit.pk) for _ in range(2))
    first.type(0, text="First.").press(title="Renamed")

    assert second.type(1, prompt="Second?").press().press().is_saved
    assert titles(room.teacher) == ["Renamed"]
    assert specs_of(unit)[:2] == [READ | {"text": "First."}, TEA | {"prompt": "Second?"}]


def test_an_exported_activity_opens_in_another_school_with_its_picture_and_settings(room):
    media_id = room.teacher.put(reverse("web:upload-media"), clips.picture()).json()["id"]
    convert_next_media()
    room.set_tasks(
        [*EVERY_KIND, TEA | {"media": {"id": media_id, "kind": "picture", "alt": "Tea"}}]
    )
    room.change(counts="last")
    other = Classroom()

    exported = b"".join(room.teacher.get(reverse("web:export")))
    assert "1 unit was imported" in send(other.teacher, exported, "unit.zip").text

    unit, theirs = Unit.objects.get(school=other.school), Media.objects.get(school=other.school)
    assert specs_of(unit)[:4] == EVERY_KIND
    assert specs_of(unit)[4]["media"] == {"id": str(theirs.pk), "kind": "picture", "alt": "Tea"}
    assert unit.settings["counts"] == "last"

    sheet = b"".join(room.teacher.get(reverse("web:export"), {"sheet": ""}))
    assert send(room.teacher, sheet, "unit.xlsx").status_code == 200
    assert "does not have its picture" in send(other.teacher, sheet, "unit.xlsx").text


def test_the_template_imports_into_the_editor(room):
    template = b"".join(room.teacher.get(reverse("web:template")))

    cards = send(room.teacher, template, "template.xlsx", "import-cards").text

    assert set(re.findall(r'data-card="(\w+)"', cards)) == set(Kind.values)


def test_an_import_is_all_or_nothing_and_takes_few_statements(room):
    rows = "Kind,Text\n" + "".join(f"fill_blank,Room [{n}] is free.\n" for n in range(1000))

    refused = send(room.teacher, rows + "fill_blank,No blank.\n")
    assert (refused.status_code, Unit.objects.count()) == (400, 0)
    assert "1002" in refused.text

    with CaptureQueriesContext(connection) as made:
        assert "Tasks in all: 1000" in send(room.teacher, rows).text
    assert len(made) < 50


def test_every_address_is_for_teachers_only(room):
    for pattern in urlpatterns:
        if pattern.name != "media":
            args = [uuid4() if name == "media_id" else 1 for name in pattern.pattern.converters]
            url = reverse(f"web:{pattern.name}", args=args)
            for client, refusal in ((Client(), 401), (room.student, 403)):
                statuses = {
                    client.generic(verb, url).status_code for verb in ("GET", "POST", "PUT")
                }
                assert statuses - {405} == {refusal}, url
