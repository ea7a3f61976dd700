"""Guided experiments. Each finds its phenomenon in a live run, and takes its numbers from it."""

from mbcore.lessons import beyond, blankets, corrections

LESSONS = {
    lesson.key: lesson for group in (blankets, corrections, beyond) for lesson in group.LESSONS
}
