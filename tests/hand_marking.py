"""Give hand marks straight to a store, each as an action of its own."""

from grader.gradebook.editing import editing


def give(store, student, question, decision, marker="Ann"):
    with editing(store, marker, "test") as editor:
        editor.give(student, question, decision)
    return editor.action


def add_comment(store, question, comment, marker="Ann"):
    with editing(store, marker, "test") as editor:
        return editor.add_comment(question, comment)
