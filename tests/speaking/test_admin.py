from django.apps import apps
from django.contrib import admin
from django.test import RequestFactory
from django.urls import reverse

from speaking.models import Delivery, Grade, Submission, TakeState
from speaking.services.turns import reopen, start_turn
from speaking.services.units import save_unit
from tests.speaking.classroom import send_due_grades


def test_every_page_opens_and_none_can_be_framed(room, admin_client):
    room.review(room.read(room.ana, 80), 90)
    room.change(purpose="exam")
    reopen(teacher=room.teacher, assignment=room.assignment, student=room.ana)
    start_turn(membership=room.ana, item=room.items[0])
    tasks = [{"kind": "read_aloud", "text": "Hello."}]
    save_unit(school=room.school, key="hello", title="Hello", tasks=tasks)
    shown = [m for m in apps.get_app_config("speaking").get_models() if admin.site.is_registered(m)]
    assert Submission in shown

    for model in shown:
        name = f"admin:speaking_{model._meta.model_name}"
        listed = admin.site.get_model_admin(model).get_queryset(RequestFactory().get("/"))
        rows = (reverse(f"{name}_change", args=[row.pk]) for row in listed[:1])
        for url in (reverse(f"{name}_changelist"), *rows):
            response = admin_client.get(url)
            assert (response.status_code, response["X-Frame-Options"]) == (200, "DENY"), url


def test_an_admin_retries_failed_takes_and_resends_grades(room, admin_client):
    room.read(room.ana, 80)
    send_due_grades()
    failed = room.submit(room.ben)
    Submission.objects.filter(pk=failed.pk).update(state=TakeState.FAILED)

    for model in (Submission, Grade):
        selected = list(model.objects.values_list("pk", flat=True))
        url = reverse(f"admin:speaking_{model._meta.model_name}_changelist")
        admin_client.post(url, {"action": "retry", "_selected_action": selected})

    assert [take.state for take in Submission.objects.all()] == ["scored", "queued"]
    assert room.grade(room.ana).delivery == Delivery.DUE


def test_everything_belongs_to_a_school():
    models = apps.get_app_config("speaking").get_models()

    def owned(model):
        """Itself, or as a part of a row that it cannot exist without."""
        wholes = [f for f in model._meta.fields if f.is_relation and not f.null]
        return hasattr(model, "school") or any(hasattr(f.related_model, "school") for f in wholes)

    assert [model.__name__ for model in models if not owned(model)] == ["School"]
