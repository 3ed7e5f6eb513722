"""A room is booked by voice, and a teacher tries a scenario of her own."""

from playwright.sync_api import expect

from tests.browser.call import COUNT_SOUNDS, UNIT, Call, booking
from tests.browser.lesson import Lesson
from tests.browser.test_building import open_picker


def test_a_room_is_booked_by_voice_through_a_reload(stack, browser):
    browser.context.add_init_script(COUNT_SOUNDS)
    lesson = Lesson(stack, browser, UNIT)
    visit = lesson.start()
    call = Call(visit)
    card = call.card
    visit.press("Start the conversation")
    expect(call.replies).to_contain_text("Star Hotels")
    visit.frame.wait_for_function("() => window.sounds.length > 0")

    room, dates = booking(card)
    assert card["City"] in call.say(room)
    visit.reload()
    expect(call.replies).to_have_count(2)
    assert call.card == card
    assert card["Check-out"] in call.say(dates)
    assert "booked" in call.say("Yes, that's right.")

    feedback = visit.wait_for_feedback()
    expect(feedback.locator("[data-completed]")).to_have_attribute("data-completed", "true")
    mark = float(feedback.locator("[data-mark]").get_attribute("data-mark"))
    assert mark > 80
    assert abs(lesson.gradebook("mei") - mark / 4) < 0.1

    sounds = visit.frame.evaluate("window.sounds.length")
    feedback.get_by_role("button", name="Play this turn").first.click()
    visit.frame.wait_for_function("(before) => window.sounds.length > before", arg=sounds)


def test_a_teacher_makes_a_scenario_and_tries_it_before_saving(stack, browser):
    teacher = open_picker(stack, browser)
    teacher.press("Build a new unit")
    teacher.frame.get_by_role("heading", name="A new unit").wait_for()
    teacher.press("Role-play")
    card = teacher.frame.locator("[data-cards] > li")
    card.get_by_role("button", name="Change this scenario").click()
    slots = card.locator("[data-slot]:visible")
    expect(slots.first.get_by_label("Name on the card")).to_have_value("City")
    card.get_by_label("Title").fill("Choose a room")
    slots.first.get_by_role("button", name="Remove this thing").click()
    while slots.count() > 1:
        slots.last.get_by_role("button", name="Remove this thing").click()
    teacher.press("Add another thing to ask")
    teacher.page.keyboard.insert_text("View")
    slots.last.get_by_label("What a card may say").fill("sea|ocean, garden")

    teacher.press("Try the conversation")
    expect(card.locator("[data-goal] dt")).to_have_text(["Room type", "View"])
    expect(card.locator("[data-conversation]")).to_have_attribute("data-state", "ready")
    teacher.page.keyboard.insert_text("A twin room with an ocean view, please.")
    teacher.page.keyboard.press("Enter")
    expect(card.locator("[data-understood]")).to_have_text("Room type: twin View: sea")
