"""English postings."""

import pytest

from tests.support.pages import records_of

ABOUT = "<p>Quillmere makes tide gauges for small harbours, and has done so for thirty years with a team of forty.</p>"
DUTIES = "<h2>What you'll do</h2><ul><li>Build the gauges.</li><li>Keep them running.</li></ul>"
NEEDS = "<ul><li>Three years with C.</li><li>A driving licence.</li></ul>"


def jobs(body, title="Careers | Quillmere Inc.", path="/careers/1"):
    return records_of({path: f"<html lang='en'><title>{title}</title><body>{body}</body></html>"}, "job")


def brief(body, **choices):
    return [(job.get("title"), job.get("location")) for job in jobs(body, **choices)]


@pytest.mark.parametrize(
    "head",
    [
        "<h1>Firmware Engineer</h1><p>Location: Tacoma, WA</p>",
        "<h1>Careers</h1><h2>Firmware Engineer</h2><div>Tacoma, WA</div>",
        "<h1>Firmware Engineer</h1><p>Hardware · Tacoma, WA · Full-time</p>",
        "<h1>Firmware Engineer</h1><p><span>Hardware</span><span>Tacoma, WA</span></p>",
        "<h1>Firmware Engineer</h1><p><b>Job ID</b> 77 <b>Location</b> Tacoma, WA <b>Unit</b> Gauges</p>",
        "<h1>Join us</h1><p><b>Job Title:</b> Firmware Engineer<br><b>Location:</b> Tacoma, WA</p>",
        "<h1>Join us</h1><p>Title: Firmware Engineer<br>Location: Tacoma, WA</p>",
        "<p>Location: Tacoma, WA</p><p>Quillmere is seeking an experienced Firmware Engineer to join its team.</p>",
        "<form><label for=q>Location</label><p>Type a city</p></form><h1>Firmware Engineer</h1><p>Tacoma, WA</p>",
    ],
)
def test_title_and_location(head):
    assert brief(f"{head}{ABOUT}{DUTIES}<h2>Requirements</h2>{NEEDS}") == [("Firmware Engineer", "Tacoma, WA")]


@pytest.mark.parametrize(
    "heading",
    [
        "<h2>Minimum Qualifications</h2>",
        "<p><strong>What you’ll bring to the team</strong></p>",
        "<p>To do well here you will need:</p>",
        "<h3>About you</h3>",
    ],
)
def test_requirements_under_any_wording(heading):
    closing = f"{ABOUT}<h2>Nice to have</h2><ul><li>Rust.</li></ul>"
    [job] = jobs(f"<h1>Firmware Engineer</h1>{DUTIES}{heading}{NEEDS}{closing}<p>Apply now</p>")
    assert job["requirements"] == "Three years with C. A driving licence."


def test_salary_in_prose():
    pay = (
        "<p>We offer a $2,000 signing bonus. "
        "The base pay range for this role is $87,000 to $112,400 per year, by experience.</p>"
    )
    [job] = jobs(f"<h1>Firmware Engineer</h1><p>Tacoma, WA</p>{DUTIES}{pay}")
    assert job["salary"] == "$87,000 to $112,400 per year"
    assert (job["salary_min"], job["salary_max"], job["salary_period"], job["currency"]) == (
        87000,
        112400,
        "year",
        "USD",
    )
    assert (job["regions"], job["category"], job["employer"]) == (["WA"], "technical", "Quillmere Inc.")


def test_a_posting_all_in_prose():
    body = f"<h1>Dock Supervisor</h1><p>Tacoma, WA</p><p>Full-time</p>{ABOUT}<p>Send us your resume to apply.</p>"
    assert brief(body) == [("Dock Supervisor", "Tacoma, WA")]


@pytest.mark.parametrize(
    "title", ["Requirements Engineer", "Physical Therapist", "Director, Marine Legal", "C++ Developer"]
)
def test_titles_that_look_like_something_else(title):
    [job] = jobs(f"<h2>{title}</h2><div>Tacoma, WA /</div><div>Full-time /</div>{DUTIES}<h2>Qualifications</h2>{NEEDS}")
    assert (job["title"], job["location"], job["employment_type"]) == (title, "Tacoma, WA", "Full-time")
    assert job["requirements"].startswith("Three years")


def test_several_postings_on_one_page():
    body = "".join(
        f"<h2>{title}</h2><p>Location: {place}</p><h3>Responsibilities</h3><p>Much.</p><h3>Qualifications</h3>{NEEDS}"
        for title, place in [("Firmware Engineer", "Tacoma, WA"), ("Payroll Clerk", "Salem, OR")]
    )
    assert brief(body) == [("Firmware Engineer", "Tacoma, WA"), ("Payroll Clerk", "Salem, OR")]


def test_similar_jobs_are_not_postings():
    similar = "<h2>Similar jobs</h2><h3>Payroll Clerk</h3><p>Location: Salem, OR</p><p>Salary: $40,000 a year</p>"
    [job] = jobs(f"<h1>Firmware Engineer</h1><p>Tacoma, WA</p>{DUTIES}<h2>Requirements</h2>{NEEDS}{similar}")
    assert (job["title"], job.get("salary")) == ("Firmware Engineer", None)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Ida Marsh - Stats", "<h1>Ida Marsh</h1><p>Position: SG</p><p>Experience: 4 years</p><p>Salary: $900,000</p>"),
        (
            "Welding course",
            f"<h1>Become a Welder</h1><p>Location: Salem, OR</p><h2>Entry requirements</h2>{NEEDS}<p>Full time</p>",
        ),
        ("Careers", "<h1>Careers</h1><p>There are no open positions.</p><h2>Benefits</h2><p>A fair salary.</p>"),
    ],
)
def test_other_pages_with_the_same_labels(title, body):
    assert jobs(body, title=title, path="/page") == []
