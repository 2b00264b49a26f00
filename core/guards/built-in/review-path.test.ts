import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';

test('finds what is added, changed or deleted under `review`, in any letter case', async () => {
  const result = await check('review-path-guard', {
    settings: { review: ['auth/', '*.sql'] },
    before: { 'auth/a.js': 'a\n', 'db/1.sql': '', 'author.js': '' },
    after: { 'auth/a.js': 'a\nb\n', 'Auth/new.js': '', 'db/1.sql': null, 'author.js': 'a', 'auth/x.log': '' },
    ignored: ['auth/x.log'],
  });
  expect(result).toMatchObject({
    signals: { review_path_changed: true, review_files_changed: 3 },
    located: [{ path: 'auth/a.js', line: 2 }, { path: 'Auth/new.js' }, { path: 'db/1.sql' }],
  });
});
