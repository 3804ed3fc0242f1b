//! A workflow file is read whole, or refused with the line of its mistake.

use blackboard::{Step, Workflow};

/// The line that is at fault ends in `#!`, or holds `{#!#}` inside a template.
const MISTAKES: &[(&str, &str)] = &[
    ("[[steps]]\nid = 'a'\npromt = 'x' #!", "promt"),
    ("[[steps]]\nid = 'a'\n[[steps]]\nid = 'a' #!", "another step has the id a"),
    ("[[steps]]\nid = 'a b' #!", "letters, digits"),
    ("concurrency = 0 #!\n[[steps]]\nid = 'a'", "nonzero"),
    ("[[steps]]\nid = 'a'\nagent = 'x'\nskill = 'y' #!", "not both"),
    (
        "[[steps]]\nid = 'a'\n[[steps]]\nid = 'b'\nneeds = [\n'a',\n'z', #!\n]",
        "needs \"z\", but the steps are a, b",
    ),
    ("[[steps]]\nid = 'a'\nneeds = ['a'] #!", "cycle: a needs a"),
    ("[[steps]]\nid = 'a'\nneeds = ['b'] #!\n[[steps]]\nid = 'b'", "a needs b needs a (b has no `needs`"),
    (
        "[[steps]]\nid = 'a'\nneeds = ['b']\n[[steps]]\nid = 'b'\nneeds = ['c'] #!\n[[steps]]\nid = 'c'\nneeds = ['b']",
        "cycle: b needs c needs b",
    ),
    ("[[steps]]\nid = 'a'\nprompt = '''\nthe ticket\n{{ ticket }} {#!#}'''", "ticket is undefined"),
    (
        "prompt = '''\n{% if not lang %}\n{{ reqest }} {#!#}\n{% endif %}'''\n[[steps]]\nid = 'a'",
        "reqest is undefined",
    ),
    ("[[steps]]\nid = 'a'\nprompt = '''one\n{{ request | shout }} {#!#}'''", "unknown filter"),
    ("[[steps]]\nid = 'a'\nprompt = '''\none\n{% if %} {#!#}'''", "syntax error"),
    (
        "[[steps]]\nid = 'a'\n[[steps]]\nid = 'b'\nneeds = []\nprompt = '{{ steps.a.text }}' #!",
        "a is not among",
    ),
    ("[[steps]]\nid = 'a'\n[[steps]]\nid = 'b'\nprompt = '{{ steps.a.txet }}' #!", "a step has id, title"),
    (
        "[[steps]]\nid = 'a'\n[[steps]]\nid = 'b'\nprompt = '''\n{% for it in answers %}\n{{ it.txet }} {#!#}\n{% endfor %}'''",
        "undefined",
    ),
    ("[[steps]]\nid = 'a'\nprompt = '{{ request.strip() }}' #!", "use a filter"),
    (
        "[[steps]]\nid = 'a'\nprompt = '{% if not lang %}{{ request | uper }}{% endif %}' #!",
        "unknown filter uper",
    ),
    ("[[steps]]\nid = 'a-b'\n[[steps]]\nid = 'c'\nprompt = '{{ steps.a-b.text }}' #!", "steps[\"a-b\"]"),
    ("[[steps]]\nid = 'a'\ntask = 'Read {{ request }}' #!", "plain text"),
    ("[[steps]]\nid = 'a'\nwhen = 'anwsers' #!", "anwsers is undefined"),
    ("[[steps]]\nid = 'a'\nreview_rounds = 1 #!", "nothing to review"),
    ("[[steps]]\nid = 'a'\n[[steps]]\nid = 'r'\nreview_rounds = 11 #!", "the most is 10"),
    (
        "[[steps]]\nid = 'a'\n[[steps]]\nid = 'b'\n[[steps]]\nid = 'r'\nneeds = ['a']\nreview_rounds = 1 #!",
        "b uses work that this review may send back",
    ),
    ("[[steps]]\nid = 'a'\n[[steps]]\nid = 'h'\npicks = ['a'] #!", "a has to need it"),
];

fn ids(workflow: &Workflow) -> Vec<&str> {
    workflow.steps().iter().map(|step| &*step.id).collect()
}

#[test]
fn a_mistake_is_given_with_its_line_however_the_file_was_saved() {
    for (file, words) in MISTAKES {
        let line = file.lines().position(|line| line.contains("#!")).unwrap() + 1;
        for saved in [(*file).to_owned(), format!("\u{feff}{}", file.replace('\n', "\r\n"))] {
            let message = Workflow::parse(&saved).unwrap_err().to_string();
            assert!(
                message.starts_with(&format!("line {line}: ")) && message.contains(words),
                "{file}\n{message}"
            );
        }
    }
}

#[test]
fn data_that_no_one_can_know_yet_is_no_mistake() {
    let prompts = [
        "{{ candidates[0].name }} {{ (request | split('|x'))[1] }} | prose {a | b}",
        "{{ steps.a.data.trip.nights + 1 }}",
        "{% for day in steps.a.data.days %}{{ day.stops[0].name }}{% endfor %}",
        "{{ steps['a'].data | tojson }} {{ range(2) | length }}",
    ];
    for prompt in prompts {
        Workflow::parse(&format!("[[steps]]\nid = 'a'\n[[steps]]\nid = 'b'\nprompt = \"{prompt}\"")).unwrap();
    }
}

#[test]
fn a_step_may_need_a_later_one() {
    let file = "steps = [{ id = 'a', needs = ['c'] }, { id = 'b', needs = [] }, { id = 'c', needs = [] }, { id = 'd' }]";
    assert_eq!(ids(&Workflow::parse(file).unwrap()), ["c", "a", "b", "d"]);
}

#[test]
fn other_agents_take_the_workers_places_and_leave_the_directors_theirs() {
    let file = "steps = [{ id = 'host', picks = ['a', 'b'], picks_registered = true }, { id = 'a' }, { id = 'b' }, \
                { id = 'sum', agent = 'host' }]";
    let steps = |ids: &[&str]| ids.iter().map(|id| Step::new(*id, *id)).collect();
    for given in [&["x"][..], &["b", "a"], &["x", "y", "z"]] {
        let mut workflow = Workflow::parse(file).unwrap();
        workflow.recast(steps(given));
        workflow.offer(steps(&["old"]));
        workflow.offer(steps(&["new"]));
        assert_eq!(ids(&workflow), [&["host"], given, &["new", "sum"]].concat());
        assert!(workflow.workers().all(|step| workflow.is_picked(step)));
    }
}
