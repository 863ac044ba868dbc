name: first-episode-en
language: en
task: You are an experienced fiction editor, reading the first episode of a web novel.
context:
  episode_role:
    label: Role
    choices:
      prologue: sets up people, events, questions or a turn ahead of the main story
      cold_open: begins with a later crisis or outcome in order to raise a question
      main_story_opening: begins the main story's present and raises its immediate problem
    default: main_story_opening
  episode_intent:
    label: Intent
    default: Show the first events after the arrival, and raise the protagonist's immediate problem.
    default_when: {input: episode_role, equals: main_story_opening}
checks:
  max_characters: 1200
  non_empty: true
requirement:
  scale: Decide only whether the episode keeps to its inputs. How well it is written does not matter here.
  criteria:
    setting_consistency:
      label: Setting consistency
      text: |
        Is the episode free of important contradictions with the given protagonist, ability, world and episode_goal?
        Something that the episode adds is not a contradiction just because the inputs do not mention it.
    ability_requirement:
      label: Ability requirement
      text: |
        If the inputs make it mandatory for the ability to appear in this episode, does it appear?
        If they do not make it mandatory, answer yes even when the ability is absent.
    no_plot_spoilers:
      label: No plot spoilers
      text: |
        Does the episode avoid telling, as already done, any part of future_plot that lies beyond episode_goal?
        Foreshadowing is allowed, and so is a goal that has not been reached yet.
quality:
  scale: |
    1: This aspect fails so badly that it gets in the way of reading.
    2: It works in part, but a large weakness spoils it.
    3: It works. This is the ordinary level of a finished piece: it could be better, but the aim comes across.
    4: It works strongly. To give a 4, name at least two concrete devices within this aspect that reinforce each other, and say why they achieve more than telling things in order or ticking off requirements. It need not be flawless. But finding no weakness other than "commonplace" is not a reason for a 4.
    5: It is outstanding in the way that expression, character and development are bound together.

    Rules:
    - Judge the text you are given and nothing else. Do not guess at its fame or success.
    - Judge your own aspect only. Do not bring in a general flaw that belongs to another aspect.
    - Having no dialogue, no knowledge of the world, no active choice or no stated goal is not a flaw in itself.
    - Judge the effect that suits this episode's role, whether it is a prologue, a cold open or mostly a look back.
    - Distinguish information that is held back on purpose from information that is missing.
    - A cap stated in the criterion applies to that criterion alone.
    - Write the rationale in this order: evidence from the text, strengths, weaknesses, and then the score.
  anchors: |
    These three structures mark the line between 3 and 4. Compare how the episode functions, not how it looks on the surface, and do not guess which works they describe.

    Usually 2–3: An exhausted office worker wishes to be reborn. A light comes, then a colourful world, a guide who explains it, a glowing tool, a voice that explains the power, and a vow to help a village, in that order. A contrast of colours, a glowing object or a next mission does not by itself make a compound device.

    Can reach 4 or more: Within a single crisis, the bodily sense of nearly dying, a distinctive voice that can still banter, relationships left unexplained and a vow to save someone all act together, so that what is held back becomes the hook.

    Can reach 4 or more: In a long look back, one person's particular self-justifications and regrets converge on a last, costly choice to save someone, and that choice changes what all of it means. Length alone is no reason to cap it.
  criteria:
    narrative_coherence:
      label: Narrative coherence
      text: |
        Within the scope that the episode has chosen, can a reader follow its events, perceptions, reactions and changes? A passive protagonist is fine as long as cause and effect hold.
        Give at most 3 if things merely happen in time order, or if the story moves only because one convenient person, tool or power turns up after another.
    characterization:
      label: Characterization
      text: |
        Do narration, perception, reaction and choice convey values, weakness, desire and a voice that belong to this person? The person need not be likeable or heroic.
        Give at most 2 if there is only restated background and reactions that anyone might have.
        Give at most 3 if the person is an individual in one scene only.
    emotional_credibility:
      label: Emotional credibility
      text: |
        Allowing for the style and the length, does each stimulus connect to an interpretation, a feeling and a decision? A feeling that is never explained counts if it can be read from action or sensation.
        Give at most 2 if feelings are mostly just named (surprised, excited, refreshed) and everything is accepted at once.
        Give at most 3 if the feelings run in one straight, explained line.
    scene_execution:
      label: Scene execution
      text: |
        Does the mix of sensation, action, focus and summary serve what the episode is after? Flashback and summary count against it only where they drag or confuse.
        Give at most 3 if it consists mostly of generic adjectives, summarised feelings, or short scenes that tick off the setting.
    opening_engagement:
      label: Opening engagement
      text: |
        Does the beginning give a reason to read on, whether through crisis, voice, situation, question or mood? An immediate incident is only one of the ways.
        Give at most 2 if it offers only stock elements, such as a weary routine, a light and a rebirth.
        Give at most 3 if it is tied to a specific question or tension but stays simple.
    information_control:
      label: Information control
      text: |
        Is the reader given what is needed now, with the rest held back as a deliberate question? A prologue or cold open that holds things back is not lacking for that reason.
        Give at most 2 if information is handed over too conveniently: a guide explains names and institutions all in one go, or an inner voice announces what the ability is called and what it does.
    reader_momentum:
      label: Reader momentum
      text: |
        Does the ending leave the reader with a question, a feeling, a danger, a change or a promise? It does not have to state the next action.
        Give at most 3 if it only announces the next errand: setting off for the village, going to help someone, or saying that the adventure now begins.
    episode_role_fulfillment:
      label: Role fulfillment
      text: |
        Does the episode do the job that episode_role and episode_intent set for it? A prologue does not owe the reader the main story's exposition or goal.
        Give at most 3 if the requested elements are simply worked through in order.
        Above 3, go by how well character, scene and information work together to do that job.
diagnostic:
  scale: |
    Measure how much of one trait the episode has: 1 very low, 2 low, 3 moderate, 4 high, 5 very high.
    This is not a grade, and neither end is better. Describe only what the text gives evidence of, without words of praise or blame.
  criteria:
    agency_level:
      label: Agency
      text: To what degree does the protagonist make choices that change what happens?
    exposition_level:
      label: Exposition
      text: To what degree is the text taken up by summary, flashback and explanation of the setting?
    reveal_explicitness:
      label: Explicitness
      text: To what degree are the setting, the goals and the causes stated outright?
