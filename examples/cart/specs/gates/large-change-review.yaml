id: large-change-review
name: Large change review
description: A repair should be small. A person looks at one that is not.
stage: post_run
guards: [loop-guard]
when: lines_changed > 20 or files_changed > 2
then: human_review_required
reviewers: [maintainer]
