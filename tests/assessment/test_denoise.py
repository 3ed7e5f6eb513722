import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assessment.audio import RATE
from assessment.denoise import denoise
from assessment.training.mixing import below
from tests.speech import speak


def decibels(signal, noise):
    return 10 * np.log10(np.sum(signal**2) / np.sum(noise**2))


@pytest.fixture(scope="module")
def speech():
    return np.pad(speak("We walk to school with our friends."), RATE)


@pytest.mark.parametrize("kind", ["hiss", "hum"])
def test_steady_noise_goes_and_the_voice_stays(speech, kind):
    hiss = np.random.default_rng(0).normal(size=len(speech))
    hum = np.sin(2 * np.pi * 100 * np.arange(len(speech)) / RATE)
    noisy = speech + below({"hiss": hiss, "hum": hum}[kind].astype(np.float32), speech, 10)

    cleaned = denoise(noisy)

    assert decibels(noisy[:RATE], cleaned[:RATE]) > 15
    assert decibels(speech, cleaned - speech) > decibels(speech, noisy - speech) + 5


def test_a_clean_recording_is_left_as_it_is(speech):
    assert decibels(speech, denoise(speech) - speech) > 25


@given(st.integers(0, 3000), st.sampled_from([0, 1e-6, 1, 2.0**31]))
def test_any_length_and_level_keeps_its_length_and_gets_no_louder(length, level):
    samples = (level * np.random.default_rng(length).uniform(-1, 1, length)).astype(np.float32)

    cleaned = denoise(samples)

    assert cleaned.shape == samples.shape and cleaned.dtype == np.float32
    assert np.linalg.norm(cleaned) <= 1.001 * np.linalg.norm(samples)
