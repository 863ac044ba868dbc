# Rubric edits with recorded verdicts: where in the preset, and the new text.
- name: stricter endings
  versions: [1, 2]
  replay: true
  set:
    - place: [quality, criteria, reader_momentum, text]
      text: |
        Does the ending leave the reader with a question, a feeling, a danger, a change or a promise? It does not have to state the next action.
        Give at most 2 if it closes on a resolve or an errand that could end almost any first episode.
        Give at most 3 if the hook arrives only in the last lines, with nothing earlier in the episode to prepare it.
- name: shared caps
  versions: [1]
  set:
    - place: [quality, scale]
      text: |
        1: Very poor. 2: Weak. 3: Ordinary. 4: Strong. 5: Outstanding.

        These caps apply to every criterion:
        - Give at most 2 if the episode is formulaic or expository, or if its protagonist is passive.
        - Give at most 3 if any cause is skipped, or if specifics are lacking anywhere.
        - Give 4 or more only if the episode has no important weakness.
    - {place: [quality, anchors], text: ""}
    - place: [quality, criteria, narrative_coherence, text]
      text: Can a reader follow the events, perceptions, reactions and changes?
    - place: [quality, criteria, characterization, text]
      text: Do narration, perception, reaction and choice convey this person's values, weakness, desire and voice?
    - place: [quality, criteria, emotional_credibility, text]
      text: Does each stimulus connect to an interpretation, a feeling and a decision?
    - place: [quality, criteria, scene_execution, text]
      text: Does the mix of sensation, action, focus and summary serve the episode?
    - place: [quality, criteria, opening_engagement, text]
      text: Does the beginning give a reason to read on?
    - place: [quality, criteria, information_control, text]
      text: Is the reader given the information that is needed, when it is needed?
    - place: [quality, criteria, reader_momentum, text]
      text: Does the ending make the reader want the next episode?
    - place: [quality, criteria, episode_role_fulfillment, text]
      text: Does the episode do the job of a first episode?
