function previous = rng(seed, generator)
  % Every generator is Octave's twister, so a seed repeats its numbers but they are not MATLAB's.
  persistent current = 0;
  if nargout || ~nargin
    previous = struct('Type', 'twister', 'Seed', current, 'State', [rand('state'), randn('state')]);
  end
  if ~nargin
    return
  end
  seed = grader_plain(seed);
  if isstruct(seed)
    current = seed.Seed;
    rand('state', seed.State(:, 1));
    randn('state', seed.State(:, 2));
    return
  elseif strcmpi(seed, 'shuffle')
    % Not the clock: a grade must be the same tomorrow.
    current = floor(rand() * 2 ^ 32);
  elseif any(strcmpi(seed, {'default', 'twister', 'simdTwister', 'combRecursive', 'philox', 'threefry'}))
    current = 0;
  elseif isnumeric(seed) && isscalar(seed) && seed >= 0 && seed < 2 ^ 32 && seed == fix(seed)
    current = double(seed);
  else
    error('MATLAB:rng:badSeed', 'The seed must be a whole number from 0 to 2^32 - 1, ''default'' or ''shuffle''.');
  end
  rand('state', current);
  randn('state', current);
end
