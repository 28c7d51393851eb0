"""What the columns of a table of people may be called. Case, spaces and punctuation make no difference."""

NAME = ("name", "full name", "student name", "student")
FIRST_NAME = ("first name", "given name", "forename")
LAST_NAME = ("last name", "surname", "family name")
USERNAME = ("username", "SIS login ID", "login", "login ID", "NetID", "user")
EMAIL = ("email", "email address", "student email")
NUMBER = ("student ID", "student number", "SIS user ID", "OrgDefinedId", "ID number", "SID", "roster identifier")
ID = ("ID", "identifier", "user ID")
HANDLE = ("folder", "repository", "student repository name", "GitHub", "GitHub username")
WHO = ("name", "username", "email", "ID", *NAME, *LAST_NAME, *USERNAME, *EMAIL, *NUMBER, *ID, *HANDLE)
"""Any column that says who someone is. A refusal suggests the first four."""
SECTION = ("section", "sections", "section name", "lab section", "tutorial", "tutorial group", "group", "groups")
GROUP = ("team", "team name", "project group", "group name", "group")
LAST_MODIFIED = "Last modified (submission)"
HANDED_IN = ("submitted", "handed in", "submitted at", "submission time", LAST_MODIFIED)
