"""Making takes for a report, and reading its files back."""

import csv
import io

import openpyxl
from django.urls import reverse

from assessment.results import Phone, Result, Status, Verdict, Word


def word(text="thin", clear=True, phone="TH", heard="S"):
    sound = Phone(phone, 90 if clear else 10, phone if clear else heard, not clear)
    verdict = Verdict.GOOD if clear else Verdict.MISPRONOUNCED
    return Word(text, verdict, start_s=0, end_s=1, phones=(sound, Phone("IH1", 90, "IH")))


def result(grade, *words):
    scores = {"accuracy": grade, "fluency": 50}
    return Result(Status.SCORED, grade=grade, words=words, scores=scores, duration_s=30)


def body_of(tab, view, *args, **query):
    response = tab.get(reverse(f"web:{view}", args=args), query)
    assert response.status_code == 200
    return b"".join(response)


def csv_of(tab, view, *args, **query):
    text = body_of(tab, view, *args, **query).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline="")))


def workbook_of(tab, view, *args, **query):
    return openpyxl.load_workbook(io.BytesIO(body_of(tab, view, *args, export="xlsx", **query)))
