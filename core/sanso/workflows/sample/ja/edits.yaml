# Rubric edits with recorded verdicts: where in the preset, and the new text.
- name: 結びを厳しく
  versions: [1, 2]
  replay: true
  set:
    - place: [quality, criteria, reader_momentum, text]
      text: |
        結びが、問い・感情・危険・変化・約束のいずれかを読者に残しますか。次の行動が明示されている必要はありません。
        どの作品の第1話にも置けるような決意や用事で終わる場合は2以下とします。
        引きが最後の数行で初めて現れ、それまでの本文に準備がない場合は3以下とします。
