"""Guided experiments. Each finds its phenomenon in a live run, and takes its numbers from it."""

from mbcore.lessons import beyond, blankets, causes, corrections, product

LESSONS = {
    lesson.key: lesson
    for group in (blankets, corrections, beyond, product, causes)
    for lesson in group.LESSONS
}
