// The viewer plays the algorithm. Python wrote each question with its answer; this keeps the score.

class Practice {
  constructor(choices, score) {
    Object.assign(this, { choices, score, marks: new Map() });
  }

  // The position after this one: the question before the next step if it has one, else that step.
  next(cursor, position) {
    const { path, test, quiz } = position;
    if (path.length > 1 || test !== null) return cursor.next(position, "decisions");
    const ahead = path[0] + 1;
    const step = cursor.playback.main.steps[ahead];
    const asked = !quiz && step?.quiz && cursor.detail(`quiz:${ahead}`);
    return asked ? { ...at(path), quiz: asked } : step && at([ahead]);
  }

  // Only the first answer to a question counts.
  answer({ path, quiz }, choice) {
    const [ahead, right] = [path[0] + 1, choice === quiz.answer];
    if (!this.marks.has(ahead)) this.marks.set(ahead, right);
    const verdict = right ? "✓ Right." : `✗ The answer is ${quiz.choices[quiz.answer]}.`;
    return { ...at([ahead]), judged: { right, text: `${verdict} ${quiz.reason}` } };
  }

  draw({ position: { quiz, hinted } }) {
    this.choices.replaceChildren();
    quiz?.choices.forEach((choice, i) => {
      const button = add(this.choices, "button");
      say(button, choice);
      button.dataset.choice = i;
    });
    if (quiz?.hint && !hinted && !quiz.open) add(this.choices, "button", "hint", "Show the figures").dataset.do = "hint";
    const right = [...this.marks.values()].filter(Boolean).length;
    this.score.textContent = this.marks.size ? `${right} of ${this.marks.size} right` : "You are the algorithm: step on, and answer.";
  }
}
