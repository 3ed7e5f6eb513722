"""The order of the work that follows a mark: first what someone is likeliest to be waiting for."""

from speaking.services import (
    analysis,
    clerk_lines,
    comments,
    denoising,
    playback,
    regrading,
    remarking,
    transcripts,
    trials,
    voicing,
)

_KINDS = (
    (trials.wanted_trials, trials.judge_next_trial),
    (regrading.wanted_regrades, regrading.finish_next_regrade),
    (playback.wanted_playbacks, playback.make_next_playback),
    (comments.wanted_copies, comments.make_next_copy),
    (analysis.wanted_analyses, analysis.make_next_analysis),
    (voicing.wanted_recordings, voicing.check_next_recording),
    (voicing.wanted_sentences, voicing.say_next_sentence),
    (transcripts.wanted_transcripts, transcripts.make_next_transcript),
    (denoising.wanted_denoised, denoising.denoise_next_take),
    (clerk_lines.lines_ahead, clerk_lines.say_line_ahead),
    (remarking.wanted_remarks, remarking.remark_next_take),
)


def is_wanted() -> bool:
    return any(wanted().exists() for wanted, _ in _KINDS)


def do_next() -> bool:
    """Do one job. False when none is wanted now."""
    return any(do() for _, do in _KINDS)
