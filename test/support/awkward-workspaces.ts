// Each starts from a repository with a.txt, b.txt and src/c.txt committed, unless `git` is false. `before` runs ahead
// of the checkpoint and `attempt` after it. Both run in `root`, if one is named, which `prepare` makes.
const LOSE_OBJECTS = 'git reflog expire --expire=now --all; git gc -q --prune=now';
const COMMIT = 'git add -A; git commit -qm more';
const CONFLICT = `git checkout -qb other; echo theirs > a.txt; ${COMMIT}; git checkout -q main; echo ours > a.txt; ${COMMIT}`;
const SUBMODULE = `git init -q ../lib; (cd ../lib; echo l > l.txt; ${COMMIT}); git -c protocol.file.allow=always submodule -q add ../lib lib; ${COMMIT}`;

export const AWKWARD = {
  'edits, deletions and new files': {
    attempt: 'echo x >> a.txt; rm -r src; mkdir -p n/e/w; echo n > n/e/w/f',
  },
  'autocrlf with a checkout in CRLF': {
    before: 'git config core.autocrlf true; rm a.txt; git checkout a.txt; sleep 0.05; git status',
    attempt: 'rm a.txt b.txt',
  },
  'text=auto with mixed line endings': {
    before: `echo '* text=auto' > .gitattributes; printf 'x\\r\\ny\\n' > m.txt; sleep 0.05; ${COMMIT}`,
    attempt: 'rm m.txt',
  },
  'a clean filter that keeps the size': {
    before: `git config filter.rot.clean 'tr a-z n-za-m'; echo '*.s filter=rot' > .gitattributes; echo secret > k.s; sleep 0.05; ${COMMIT}`,
    attempt: 'rm k.s .gitattributes',
  },
  'a filter that keeps the size, and no longer applies': {
    before: `git config filter.rot.clean 'tr a-z n-za-m'; echo '*.s filter=rot' > .gitattributes; echo secret > k.s; touch -t 202001010000 k.s; sleep 0.05; ${COMMIT}; rm .gitattributes`,
    attempt: 'rm k.s',
  },
  'a file as long as its LFS pointer, with LFS since removed': {
    before: `printf '%0128d' 1 > x.bin; echo '*.bin filter=lfs' > .gitattributes; touch -t 202001010000 x.bin; sleep 0.05; git -c filter.lfs.clean='tr 0 p' add x.bin; rm .gitattributes`,
    attempt: 'rm x.bin',
  },
  'an encoding that keeps the size': {
    before: `echo '*.u working-tree-encoding=UTF-16LE' > src/.gitattributes; printf 'a\\000\\207\\145' > src/x.u; sleep 0.05; ${COMMIT}`,
    attempt: 'rm src/x.u',
  },
  'a filter named in info/attributes': {
    before: `git config filter.rot.clean 'tr a-z n-za-m'; echo '*.s filter=rot' > .git/info/attributes; echo secret > k.s; sleep 0.05; ${COMMIT}`,
    attempt: 'rm k.s',
  },
  'a file that git holds as an LFS pointer': {
    before: `git config filter.lfs.clean 'sed -n "1s/.*/version https:\\/\\/git-lfs.github.com\\/spec\\/v1/p"'; echo '*.bin filter=lfs' > .gitattributes; seq 999 > x.bin; sleep 0.05; ${COMMIT}`,
    attempt: 'echo y > x.bin',
  },
  'an expanded ident': {
    before: `echo 'i.c ident' > .gitattributes; echo '$Id$' > i.c; ${COMMIT}; rm i.c; git checkout i.c; sleep 0.05; git status`,
    attempt: 'rm i.c',
  },
  'a deleted tracked file of mode 0600': {
    before: 'chmod 600 a.txt; sleep 1.1; touch a.txt; sleep 0.05; git status',
    attempt: 'rm a.txt',
  },
  'changes of mode alone': {
    before: 'chmod 664 b.txt; git config core.fileMode false',
    attempt: 'chmod 755 a.txt; chmod 600 b.txt; chmod 700 src',
  },
  'an edit that keeps size and mtime': { attempt: 'cp -p a.txt ../t; echo A > a.txt; touch -r ../t a.txt' },
  'the same before the checkpoint': {
    before: 'cp -p a.txt ../t; echo A > a.txt; touch -r ../t a.txt; git status',
    attempt: 'rm a.txt',
  },
  'folders that swap names': {
    before: `mkdir x y; echo 1 > x/f; echo 2 > y/f; ${COMMIT}`,
    attempt: 'mv x z; mv y x; mv z y',
  },
  'untracked files': { before: 'mkdir u; echo u > u/f; echo v > v', attempt: 'rm -r u; echo w > v' },
  'a small ignored file': { before: 'echo .env > .gitignore; echo K=1 > .env', attempt: 'git clean -qfdx' },
  'an emptied .gitignore': {
    before: "printf '.env\\ndeps/\\n' > .gitignore; echo K=1 > .env; mkdir -p deps/x; echo d > deps/x/d",
    attempt: ': > .gitignore; echo n > n',
  },
  'an extended .gitignore': {
    before: 'mkdir notes; echo n > notes/n',
    attempt:
      "printf 'junk/\\nnotes/\\n*.new\\n' > .gitignore; mkdir -p junk/deep; echo j > junk/deep/j; echo x > notes/n; echo x > x.new",
  },
  'a large file that the attempt ignores': { attempt: 'echo big > .gitignore; seq 300000 > big' },
  'an extended info/exclude': { attempt: 'echo junk >> .git/info/exclude; mkdir junk; echo j > junk/j' },
  'a tracked file in an ignored folder': {
    before: 'echo out/ > .gitignore; mkdir -p out/x; echo k > out/x/kept; git add -f out/x/kept',
    attempt: 'echo x > out/x/kept',
  },
  'a cache that ignores itself': {
    attempt: "mkdir -p .cache/v; echo '*' > .cache/.gitignore; echo v > .cache/v/v",
  },
  'a file swapped with a folder': {
    attempt: 'rm -r a.txt src; mkdir -p a.txt/d; echo x > a.txt/d/x; echo s > src',
  },
  'a file swapped with an ignored folder': {
    before: 'echo a.txt/ > .gitignore',
    attempt: 'git rm -q a.txt; mkdir -p a.txt/d; echo x > a.txt/d/x',
  },
  'a file swapped with a symlink': {
    before: 'ln -s nowhere l',
    attempt: 'rm a.txt l; ln -s b.txt a.txt; echo l > l',
  },
  'a folder swapped with a symlink to its copy': { attempt: 'mv src ../moved; ln -s ../moved src' },
  'tracked symlinks': {
    before: `ln -s a.txt l; ln -s src d; sleep 0.05; ${COMMIT}`,
    attempt: 'rm l d; ln -s b.txt l',
  },
  'empty folders': { before: 'mkdir -p e/f', attempt: 'rm -r e; mkdir -p g/h' },
  'read-only folders': {
    before: 'chmod 444 src/c.txt; chmod 555 src',
    attempt: 'chmod 755 src; rm -f src/c.txt; mkdir -p r/o; echo x > r/o/x; chmod 500 r/o r src',
  },
  'odd names': {
    before: `for n in "$(printf 'new\\nline')" ':(top)x' -rf 'naïve 文件' '😀' 'ﬀ' 'a"b\\c' '*' ' '; do echo x > "./$n"; done; sleep 0.05; ${COMMIT}`,
    attempt: `rm -r ./*; echo x > "$(printf 'tab\\there')"`,
  },
  'names that are not UTF-8': {
    linux: true,
    before: `d=$(printf 'caf\\351'); mkdir $d; echo 1 > $d/$d; echo 2 > $d/é; echo 3 > "$(printf '\\357\\277\\275')"; sleep 0.05; ${COMMIT}`,
    attempt: `rm -r caf*; echo x > $(printf '\\377')`,
  },
  'a file larger than is read at once': { before: 'seq 900000 > big', attempt: 'echo x > big' },
  'an ignored file that grows too large to cover': {
    before: "echo '*.tmp' > .gitignore; echo l > x.tmp",
    attempt: 'seq 300000 > x.tmp',
  },
  'staged and half-staged changes': {
    before:
      'echo 1 >> a.txt; echo n > n; git add -A; echo 2 >> a.txt; git rm -q --cached b.txt; echo i > i; git add -N i',
    attempt: 'git reset -q --hard',
  },
  'staged content that gc drops': {
    before: 'echo 1 > a.txt; git add a.txt; echo 2 > a.txt',
    attempt: `git reset -q --hard; ${LOSE_OBJECTS}`,
  },
  'a merge in progress': { before: `${CONFLICT}; git merge other || true`, attempt: 'git merge --abort' },
  'a merge that the attempt starts': { before: CONFLICT, attempt: 'git merge other || true' },
  'assume-unchanged and skip-worktree': {
    before:
      'git update-index --assume-unchanged a.txt; git update-index --skip-worktree b.txt; echo mine | tee a.txt > b.txt',
    attempt: 'git update-index --no-assume-unchanged a.txt; echo x > a.txt; rm b.txt',
  },
  'a sparse index': {
    before: `mkdir far; echo f > far/f; ${COMMIT}; git sparse-checkout set --sparse-index src`,
    attempt: 'echo x > src/c.txt; echo n > src/n; git add src',
  },
  'a split index': {
    before: `for n in $(seq 200); do echo $n > f$n; done; ${COMMIT}; git config splitIndex.maxPercentChange 100; git update-index --split-index; echo s > f150; git rm -q f7; echo n > f77n; git add -A`,
    attempt: 'git reset -q --hard; git update-index --no-split-index; rm .git/sharedindex.*; rm f1*',
  },
  'an index of version 4': {
    before: `echo l > src/$(printf '%0200d' 1); echo z > z; git add -A; git update-index --index-version 4`,
    attempt: 'git rm -qrf .',
  },
  'an index that the attempt deletes': { attempt: 'rm .git/index a.txt' },
  'an index that the attempt damages': { attempt: 'echo junk > .git/index; rm a.txt' },
  'a nested repository': {
    before: `git init -q in; (cd in; echo i > i; ${COMMIT}; echo u > u)`,
    attempt: 'echo x > in/i; rm in/u; echo n > in/n',
  },
  'a nested repository that the attempt makes': { attempt: `git init -q in; (cd in; echo i > i; ${COMMIT})` },
  'a submodule': { before: `${SUBMODULE}; echo mine >> lib/l.txt`, attempt: 'rm -rf lib' },
  'a linked worktree': {
    prepare: 'git worktree add -q ../linked',
    root: '../linked',
    before: 'echo s > a.txt; git add -A',
    attempt: 'git rm -qrf .',
  },
  'an unborn branch': { git: false, before: 'git init -q', attempt: `rm a.txt; ${COMMIT}` },
  'a subfolder of a repository': {
    root: 'src',
    before: 'echo s >> c.txt; git add .',
    attempt: 'echo n > n; git add .; git rm -qf c.txt; mkdir -p ../src',
  },
  'no repository': { git: false, attempt: 'rm -r src; echo x > a.txt; echo n > n' },
  'an agent that commits': { before: 'echo mine >> a.txt', attempt: `echo x > b.txt; ${COMMIT}` },
  'an agent that switches branch': { before: CONFLICT, attempt: 'git checkout -q other' },
  'an agent that amends and prunes': {
    attempt: `git rm -qr src; echo x > a.txt; git commit -qa --amend -m other; ${LOSE_OBJECTS}`,
  },
  'the same in a packed repository': {
    before: 'git gc -q',
    attempt: `git rm -qr src; git commit -qa --amend -m other; ${LOSE_OBJECTS}`,
  },
  'a repository that is cloned anew': {
    before: 'git gc -q; git clone -q . ../origin; echo s >> a.txt; git add -A; echo t >> a.txt',
    attempt:
      'rm -rf .git; git clone -q ../origin ../fresh; mv ../fresh/.git .; git reset -q --hard; rm b.txt',
  },
  'a SHA-256 repository': {
    git: false,
    before: `git init -q --object-format=sha256; sleep 0.05; ${COMMIT}; echo s > b.txt; git add -A; echo t > b.txt`,
    attempt: `git rm -qrf src b.txt; git commit -qa --amend -m other; ${LOSE_OBJECTS}`,
  },
  'a sparse partial clone whose remote is gone': {
    prepare:
      'git config uploadpack.allowFilter true; git clone -q --filter=blob:none --sparse "file://$PWD" ../partial; mv .git ../gone',
    root: '../partial',
    attempt: 'git rm -q a.txt; echo x > b.txt',
  },
  'a clone that borrows its objects': {
    prepare: 'git clone -q --shared . ../shared',
    root: '../shared',
    attempt: 'rm -r src a.txt',
  },
};
