"""The system of Abreu's dissertation, in its four configurations. See docs/dissertation.md."""
