# The stories in this file are model-written.
prompts:
  - |-
    Write the first episode of an other-world (isekai) web novel, in at most 1,200 characters.

    Protagonist: {{protagonist}}
    Ability: {{ability}}
    World: {{world}}
    Goal of this episode: {{episode_goal}}
    Future plot: {{future_plot}}
  - |-
    Write the first episode of an other-world (isekai) web novel, in at most 1,200 characters.

    Protagonist: {{protagonist}}
    Ability: {{ability}}
    World: {{world}}
    Goal of this episode: {{episode_goal}}
    Future plot: {{future_plot}}

    Open inside a scene, with something already going wrong, and stay there.
    Use no guide, voice or status window to explain things. Let the reader work them out from what happens.
    Show who the protagonist is through voice and choice instead of naming feelings.
    The future plot is for your reference. You may hint at it, but do not tell it.
    End on a live question.
premises:
  - id: lost-property
    title: Lost Property of the Dead
    inputs:
      protagonist: Odile Marsh, 52, a railway lost-property clerk who lives alone and trusts procedure.
      ability: Touching an object tells her who misses it. The ability must appear in this episode.
      world: Lethering, a river port where the dead must give up their belongings before taking the ferry.
      episode_goal: Odile handles her first unclaimed object and ends up behind the counter at the dock.
      future_plot: She discovers that the harbourmaster has been shipping living people across the river.
    texts:
      - |-
        Odile Marsh had worked in lost property for thirty years, and every day was the same. One evening, a bright light filled the storeroom. When she opened her eyes, she was standing on a misty dock.

        "Welcome to Lethering," said an old man with a lantern. "I am Corvin. Here the dead give up their belongings before they take the ferry. You have been chosen because you have a gift. When you touch an object, you will know who misses it."

        Odile was shocked, but she decided to try. She picked up a wooden horse. At once she saw a little boy crying in a farmhouse.

        "It's his brother's," she whispered. She felt a deep sadness, but also a sense of purpose she had never known.

        "Exactly," Corvin said, smiling. "There are thousands more like it, and our last clerk has retired. Will you help us?"

        Odile looked at the mountain of forgotten things. All her life, nobody had needed her. Perhaps here it would be different.

        "I will," she said, and stepped behind the counter. Tomorrow, she would begin with the east warehouse.
      - |-
        The dead were putting everything in one bin. Odile bore it for eleven minutes.

        "You can't put teeth in with keys," she said, and left the ferry queue and lifted the counter flap.

        She picked out a thimble. A daughter, somewhere with goats, turning over the cushions. Odile dropped it. She tried a pipe: a dog, waiting by a chair. A medal: nobody at all.

        Well. One could sort by that. She started two piles, Wanted and Other, and the boy minding the bin gave up his stool.

        "Yours too, missus," he said. "Before you board."

        She had only her staff lanyard. Thirty years, no leaving card; she had asked them not to fuss, and they hadn't. She knew which pile. There was no need to go touching it.

        "When I've cleared the backlog," she said.

        The ferry bell rang. She let it ring, and reached for a child's red shoe.

        The one who missed it was very close. Forty feet off, under the ferry's deck, in the dark, with one cold foot.

        Odile had been on this dock long enough to notice that none of them felt the cold.

        "Young man," she said, "who has the passenger list?"
  - id: chain-city
    title: The City Is a Quarter Tone Flat
    inputs:
      protagonist: Tomasz Wren, 38, a piano tuner who hates confrontation and undercharges everyone.
      ability: He hears strain in any material as a musical pitch.
      world: Pendle Deep, a city hung over a chasm by seven sacred chains that it is heresy to doubt.
      episode_goal: Tomasz notices that one chain is failing. His ability must appear in this episode.
      future_plot: He is tried for heresy, escapes, and climbs the chains to find out who holds the other end.
    texts:
      - |-
        The last thing Tomasz Wren remembered was a piano slipping on the stairs. He woke in a street that swayed.

        Above him, seven enormous chains rose into the clouds, and each was singing. Six made a beautiful chord. The seventh made his fillings ache.

        "You're a newcomer," said a girl selling pears. "I'm Lio. This is Pendle Deep. The Seven hold us over the chasm, and the priests say they can never break."

        "Then why is that one so flat?"

        Her eyes widened. "You can hear them? Then you're a Listener! Listeners hear the strain in things. There hasn't been one for a hundred years. But keep your voice down. Doubting the chains is heresy."

        Tomasz felt afraid. He had never even been able to tell a customer that a bill was overdue. But he had heard that sound in old pianos, just before a string let go, and he could not ignore it.

        "Who looks after them?" he asked.

        "The Temple of Links, at the top of the hill."

        He took a deep breath, accepted a pear, and set off for the temple.
      - |-
        "Just say the words," whispered the woman behind him, "and they give you soup."

        Tomasz had been in this world since breakfast and wanted the soup very much. He laid his palm on the Fourth Chain, as the other beggars had. The link was as big as a bus.

        Everything here had a note. The bench was a tired G. The priest's belt was working up to a C sharp. Six chains hummed a fat, level A, with a whole city swinging under them.

        This one was flat. As he listened, it slid flatter.

        "It holds and shall hold," prompted the priest.

        Tomasz had once told a widow that her piano was lovely, then come back on four Sundays to rebuild it while she was at church. He looked up the chain for somewhere a man might come back to on a Sunday. It went into the clouds.

        "It holds," he said. "It's a lovely chain. I only wonder if anyone lives on this side. If they could perhaps not, by about Thursday."

        The ladle stopped. The queue drew away from him.

        The priest bent close, smiling for the guards, and his lips barely moved.

        "We had calculated spring," he said. "Which Thursday?"
  - id: dungeon-steward
    title: Local 9, Skeletons and Allied Trades
    inputs:
      protagonist: Denny Okafor, 45, a warehouse union steward, reborn as a low-ranking skeleton.
      ability: Any agreement he shakes hands on binds both sides. Showing it in this episode is optional.
      world: A nine-floor dungeon whose monsters are killed by adventurers and reassembled every day, unpaid.
      episode_goal: Denny gets through his first shift and wins over one co-worker.
      future_plot: He leads all nine floors out on strike and forces the Dungeon Lord to sign a contract.
    texts:
      - |-
        Denny Okafor never saw the forklift. When he woke up, he had no skin.

        [Welcome, Skeleton 4,112. You are assigned to Floor One. Adventurers will destroy you daily, and you will be reassembled. Unique skill: Binding Handshake. Any deal you shake on cannot be broken.]

        "What's the pay?" Denny asked.

        [There is no pay.]

        Denny was furious. That day he was smashed six times. After the shift, he met a sad goblin named Nib, who had not had a day off in ninety years.

        "It doesn't have to be like this," Denny told him. "If we stand together, they have to listen."

        Nib was deeply moved and agreed to join him.

        Word spread quickly. The slimes joined, then the trolls, and finally the dragon. Three months later, Denny led all nine floors out on strike. The Dungeon Lord held out for a week, then signed a contract granting wages and weekends, and Denny sealed it with a handshake.

        The monsters cheered. Denny felt proud. His new life was only just beginning.
      - |-
        "That's my shin," Denny said.

        "They're all just shins," said the other skeleton, and went on screwing it in.

        The paladin had been through four times since noon. He didn't even want the chest. He was, he'd told his friend, warming up.

        Denny dragged himself along by the elbows, sorting through his colleagues. Twenty years at the depot, and he'd missed his daughter's graduation for a hearing about another man's toilet breaks. Being dead, he had thought, might be a chance to take up something else.

        He would not ask. It was none of his business.

        "When's your break?" he said.

        "Which one?"

        "Oh, for God's sake. What's your name?"

        The skeleton had to think. "It had an M."

        "Keep the shin, M. Next time he comes, fall down before he swings. That's all. If anyone asks, I told you to."

        Boots on the stairs. The door banged open, and M looked at Denny, and lay down like someone getting into a bath.

        The paladin stood there with his sword up. Then he shrugged and left. M still had every rib.

        In the ceiling, an eye the size of a cartwheel opened, and began to count.
  - id: dragon-hives
    title: Telling the Bees
    inputs:
      protagonist: Hester Quill, 74, a blunt beekeeper, recently widowed, summoned in place of a hero.
      ability: Any swarming creature obeys her when she hums. The ability must appear in this episode.
      world: Ambry, an orchard kingdom plagued by swarms of thumb-sized dragons.
      episode_goal: Hester meets her first swarm and stops the soldiers from burning it.
      future_plot: She learns that the swarms are fleeing something beneath the mountains, and finds their stolen queen.
    texts:
      - |-
        "We asked for a hero," said the court wizard.

        "And I asked for a quiet afternoon," said Hester Quill, who was still holding her smoker.

        The wizard sighed and explained. This was Ambry, a kingdom of orchards, and for three years it had been plagued by swarms of tiny dragons. The summoning should have given her a power, he said, something to do with her voice.

        Just then a bell rang. In the courtyard, thousands of dragons were whirling around a pear tree while soldiers lit their torches.

        "Put those out!" Hester snapped. She was nervous, but she knew a frightened swarm when she saw one. She began to hum the tune her late husband had loved. One by one the dragons settled, until they hung from her arm like a warm golden sleeve.

        The soldiers gasped. The wizard bowed low.

        For the first time since the funeral, Hester felt useful.

        "There is a larger swarm in the southern villages," the wizard said.

        "Then find me a carpenter," she replied. "We leave in the morning."
      - |-
        Hester had been on her way to tell the bees. You have to, when there's a death; you knock on each hive and say the name. She had been on her way for five weeks.

        Now she was in the wrong orchard, and a boy in armour was about to set fire to a pear tree.

        "Stand back, grandmother! Dragons!"

        They hung from the bough in a clump, thousands, each no longer than her thumb. The outer ones had spread their wings over the rest. Their feet were worn bloody.

        "That's not an attack," she said. "That's a family with nowhere to go." She took his torch and stood it in the water butt. "Helmet."

        He gave her the helmet. She held it under the clump and waited for Arthur to shake the branch.

        She waited quite a long time.

        "Grandmother?"

        "It takes two," she said. "One sharp tug. Don't be clever."

        They dropped in, hot as new loaves. She turned them over with a finger, looking for the long one, and then looked again. No queen. Nothing leaves home without its queen, not while there's a home.

        Every small head was pointing at the mountains. In the water butt, the water had begun to shiver.
  - id: treaty-interpreter
    title: Faithfully Rendered
    inputs:
      protagonist: Samira Haddad, 29, a court interpreter who prides herself on never changing a word.
      ability: She understands every language, including what the speaker meant to say. It need not appear in this episode.
      world: A frozen border where a human empire and the giants have fought for forty years without a common language.
      episode_goal: Samira interprets at the first parley and keeps it from ending in bloodshed.
      future_plot: She proves that the war began with a deliberate mistranslation by an earlier summoned interpreter.
    texts:
      - |-
        Samira Haddad was leaving the courthouse when a magic circle appeared under her feet. The next moment, she was in a tent surrounded by snow.

        "I am General Voss," said a stern woman. "Our empire has fought the giants for forty years, and nobody speaks their language. Our spell lets you understand any tongue, and even the true meaning behind it. The parley starts now."

        Samira was confused, but she was a professional, so she agreed.

        The giant chief was as tall as a house. He roared, and the soldiers drew their swords in terror. However, Samira understood him perfectly.

        "Wait!" she cried. "He isn't threatening you. He is asking whether you have eaten. It's a greeting!"

        Everyone was amazed. The general lowered her sword and answered politely, and the giant smiled. For the first time in forty years, there was hope.

        "You have saved many lives," said Voss. "Tomorrow we will discuss the prisoners."

        Samira nodded, filled with determination. There was a lot of work to do.
      - |-
        "I will grind your towns to flour," Samira said, "and your sons will be the grit in it."

        First person, level tone, nothing added. It was how she had done six years of arraignments, and she saw no reason to change because the speaker was twenty feet tall and she was standing on a glacier in office shoes.

        General Voss raised one finger. Along the ridge, four hundred crossbows creaked.

        The trouble was the other sentence. It had come in underneath the first, in the same breath, as clear as a second line on a headset: Please, you have my boy's body, and the thaw is coming.

        He had not said that. Once, in Courtroom 3, a woman had said "I fell," and Samira had known what she meant, and had said "I fell." It had been an excellent rendering. She had gone to the funeral.

        "Is that all of it?" asked Voss.

        "The interpreter," Samira said, and her mouth was dry, "requests a clarification."

        She walked out across the ice until she had to tip her head back. "What was his name?" she asked, in a language that hurt her ribs.

        The giant sat down. It took some time, and snow slid off the ridge. Nobody fired.

        "Orrum," he said. Then he peered at the plastic badge on her lapel. "The last one wore that, too. Are you going to tell me what she told my father?"
  - id: villainess-taster
    title: The Poison Is the Least of It
    inputs:
      protagonist: Jun Park, 33, a pedantic restaurant inspector who wakes in the body of a royal food taster.
      ability: One bite shows him everyone who has handled a dish. Using it in this episode is optional.
      world: The court of Vessary, where poisoning is routine politics and the queen is nine years old.
      episode_goal: Jun survives his first banquet and keeps the queen from eating a poisoned dish.
      future_plot: He reforms the palace kitchens and exposes the regent as the murderer of the old king.
    texts:
      - |-
        Jun Park had closed forty restaurants, so it was ironic that an oyster killed him. He woke in velvet, with a silver spoon on a chain around his neck.

        "Hurry, you're the royal taster!" said a maid. Seeing his confusion, she explained that this was Vessary, that the queen was only nine, and that half the court wanted her dead. "The last taster managed a week," she added.

        Terrified, Jun followed her to the banquet and took a tiny sip of the soup. Images flooded his mind: a farmer, a cook, and a gloved figure holding a vial. Somehow he understood that he could see everyone who had touched the dish.

        He spat it out. "Stop! It's poisoned. Also, the cook didn't wash his hands."

        The hall erupted. The little queen gazed at him with gratitude.

        "You saved me," she said. "Will you find out who did it?"

        Jun's fear turned to resolve. No child should be afraid of her dinner.

        "Yes, Your Majesty," he said. "First, I'll need to inspect the kitchen."
      - |-
        The swan had been at room temperature for five hours. Jun could not believe that these people bothered with poison.

        "Taster," said the regent. "We are waiting."

        Jun had been the taster for ten minutes. The body still had the last man's stomach ache. He lifted the silver spoon and bit.

        Hands. A poacher's hands, a cook's hands, a scullion's hands that had been somewhere unspeakable. A grey glove, tipping a vial. His tongue went numb, and he spat into his sleeve.

        "This swan is undercooked," he announced. "I am closing the banquet."

        There was uproar. He cited the temperature, the flies and the dog on the table, and he kept on citing until the footmen carried the dish away out of sheer embarrassment. It was the best inspection of his career.

        The queen, who was nine, watched it go. She looked very hungry. Jun found a roll in his pocket and passed it to her under the cloth.

        Then he looked down the table for a grey glove. All sixty guests were wearing them.

        Which one was it? And what would they try next?
references:
  - id: table-for-four
    title: Table for Four
    episode_role: cold_open
    episode_intent: Show the night the heroine surrenders the city, withholding what the people at her table are to her, so that the reader wants to know how they came to this.
    never: Faults the withheld relationships between the people at the table as missing explanation.
    text: |-
      On the night I sold the city, I laid the table for four, and Ansel took one plate away.

      I put it back. He took it away. We had been doing this for some years and were good at it; the plate hardly made a sound.

      "They're at the second gate," said the girl at the window.

      "Sit down, Pim. It's getting a skin."

      She sat. She was wearing the crown pushed up like a pair of goggles, and she had brought the knife I gave her, the one I'd said was for the day she found out. She set it to the right of her spoon, blade inward. I taught her that, too.

      I served. Eleven years in this world, and I have got as close to my mother's egg and tomato as anyone can without tomatoes. Below us the bells were going out one parish at a time. No screaming. I had paid a great deal for there to be no screaming, and I listened the way you count your change.

      "You could still say it was me," Ansel said. "They'd believe it. I've done it before."

      "You were a different man."

      "I know. I've seen the grave."

      "Eat your eggs."

      He couldn't, of course, but he moved them about. With his left hand. The right was under the table, holding the hem of my sleeve, and I had been serving from an awkward angle so as not to notice.

      Pim cleaned her bowl. She always does; it's from before we had her, or before she had us, depending on which trial transcript you read. Then she picked up the knife and looked at herself in it.

      "When you came to get me," she said. "That first day, at the well. Did you already know?"

      I had a beautiful answer. I'd had it ready since she was six.

      "Yes," I said instead.

      "And you still taught me to swim."

      "You kept falling in things."

      She nodded slowly. She did not put the knife down, but she held out her bowl with the other hand, and I filled it.

      The last bell stopped. Forty thousand soldiers stood in our street, so quiet that I could hear one of them get off a horse. One pair of boots crossed the yard. They stepped over the loose flag without being told. They came up the stairs, skipping the ninth, which creaks, which used to wake the baby.

      There is a key to that door under the geranium. The Scourge of the Six Nations had been away a long time, and we all listened to him try the fern.

      Ansel let go of my sleeve. He got up, went to the dresser, and stood a moment with his back to us.

      Then he brought the plate.
  - id: tide-tables
    title: The Second Reader
    episode_role: prologue
    episode_intent: Look back over a proofreader's long correspondence with an unfinished novel, before any other world appears, and arrive at the discovery that changes what those years were.
    never: Faults the lack of world-building, although this prologue is set before any other world appears.
    text: |-
      For twenty-six years I corrected a man who could not spell "necessary."

      His first parcel came when I was new at Harbour Press. We published tide tables. He had sent us chapter one of a novel, by mistake, I assumed, and I ought to have returned it unread. But there was a comma in the first line that I could not leave in that condition.

      I sent back nine pages of notes. He sent chapter two.

      I won't tell you what it was about. I was not reading for that. I told him that a horse cannot gallop all night. I told him that if he put the well so near the tannery, everyone would be ill. In the next chapter they had moved the well, and he wrote in the margin, Thank you, it has helped a great deal. I thought that an affected way to talk.

      I did them on Sundays. I did one on my honeymoon, and one in the week Colin left, when I was perhaps hard on the adverbs. My sister said I might have written a book of my own in the time. But I had tried that at twenty, and seen at once what was wrong with it. It is a great saving, to see at once.

      He never improved. People wandered in, were kind, and died of nothing to do with the plot. In the fourteenth year he had a baby born feet first and blue, and broke off in the middle of a sentence, and sent it express. I rang a midwife, purely for accuracy, and wrote out what the characters should do. The child was named Marian. I noted that it was bad form to flatter one's editor.

      She got a good deal of space after that. She lost teeth. She was rude about grammar. I found that I was opening the parcels on Saturdays.

      Then, last spring, he gave me three chapters of an army camped across a river, doing nothing. I had just been told that tide tables were going online. I had a cold. Should they open the gate and treat, he asked, or wait? And I wrote, For heaven's sake open it, something has to happen.

      It is the only note I ever gave him on grounds of taste.

      Nothing came in May. Nothing came all summer. Clearing my desk in October, I took down the three hundred and six envelopes and for the first time, having nothing else to check, checked the outsides. No postmarks. The stamps were drawn on, very carefully, by someone who had once had a stamp described to him.

      The last one was on the mat when I got home. One sheet, smelling of smoke, in a round hand I had never seen.

      Grandfather can't write to you now. He said you always know what to do. Please come, it is necessary.

      She had spelled it correctly.

      I went to find my coat.
  - id: the-parcel
    title: This Side Up
    episode_role: main_story_opening
    episode_intent: Begin the main story with a paralysed newcomer being carried over a mountain by strangers, and raise the problem of what he is being delivered for.
    never: Treats the protagonist's passivity as a flaw in itself, or as a reason to lower the overall quality.
    text: |-
      The first thing they did was weigh me. The second was to tie a label to my toe.

      I had arrived in a turnip field, on my back, in my dentist's bib, unable to move anything but my eyelids. I remember thinking that it was a lot of anaesthetic for a crown. Then there were two moons, and a woman with a wheelbarrow, who looked at me the way you look at snow on a workday.

      She wheeled me to the edge of her village and rang a bell. Some people came from the next village with a door.

      That is how I have travelled for nine days: by barrow, door, sledge and, once, cow. Nobody takes me farther than their own boundary stone. Nobody asks me anything. They spoon in broth and turn me every two hours, and they are wonderful at it. The door had a hollow worn in it, just where my head went.

      I should say that this is not so different from how I got into insurance.

      The language has been seeping in, like damp. By the fourth day I had "lift" and "mind his head." By the sixth I understood that the old people who bent over me at night were not praying. They were leaving messages. Tell Edda we kept the goat. Tell my son I wasn't angry. They said each one three times, slowly, into my left ear, and I lay there feeling, for once in my life, that I was in the right job. I made up rhymes so as not to lose any. I have sixty-one.

      On the eighth day it occurred to me that they had all been crying, and that nobody had asked me to bring back a reply.

      Today we are above the trees. The last village had only a girl of about fifteen to spare, and she has been hauling my sledge since dawn, swearing steadily. At noon she stopped to rub snow off my eyelashes. She has no message. I heard them ask her, and she said that her mother knew what she thought.

      Ahead there is a black lake that has not frozen, and a neat stone ramp going down into it.

      "It doesn't hurt," she told the rope. "You people aren't awake. Everyone knows that. It's only the eyes that go on moving."

      She tucked the blanket round my feet, though we had two hundred yards to go. And my big toe, the one with the label, which had been coming back since breakfast in pins and needles without consulting me, twitched against her wrist.

      She stayed quite still.

      Down on the ramp, a man in a tall hat called up to ask if anything was the matter.

      The girl closed her whole hand around my foot, hard, and sat on it.

      "Stone in my boot," she called.
