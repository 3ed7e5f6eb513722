"""Made-up answers, and teachers who mark them in known ways."""

import random

from adaptation.fusion import Example
from assessment.open_answer import FEATURES, rubric

NAMES = [name for names in FEATURES.values() for name in names]


def features_of(rng, skill=None):
    skill = rng.uniform(40, 75) if skill is None else skill
    modules = {module: skill + rng.gauss(0, 14) for module in FEATURES}
    return {
        name: min(100, max(0, modules[module] + rng.gauss(0, 4)))
        for module, names in FEATURES.items()
        for name in names
    }


def by_fluency(features):
    return 0.7 * features["fluency"] + 0.3 * features["content"]


def by_rubric(features):
    return rubric.grade(features, None)


def examples(teacher, students=20, takes=4, noise=3, seed=0):
    rng, found = random.Random(seed), []
    for student in range(students):
        skill = rng.uniform(40, 75)
        for _ in range(takes):
            features = features_of(rng, skill)
            mark = min(100, max(0, teacher(features) + rng.gauss(0, noise)))
            found.append(Example(student, features, by_rubric(features), mark))
    return found
