function [y, second] = grader_reduce(name, x, varargin)
  % The function `name` along a dimension or 'all' of x, with or without its NaNs.
  if ~(isnumeric(x) || islogical(x) || ischar(x))
    if isobject(x)
      grader_unsupported('%s of a %s', name, class(x));
    end
    error('MATLAB:InvalidDataType', '%s takes numbers, not a %s.', name, class(x));
  end
  [flags, first] = deal({}, []);
  if nargin > 2
    [varargin{:}] = grader_plain(varargin{:});
    is_flag = cellfun('isclass', varargin, 'char');
    [flags, varargin] = deal(strrep(lower(varargin(is_flag)), 'missing', 'nan'), varargin(~is_flag));
    if any(strcmp(name, {'min', 'max', 'var', 'std'})) && ~isempty(varargin)
      [first, varargin] = deal(varargin{1}, varargin(2:end));
    end
    if any(strcmp(flags, 'native') | strcmp(flags, 'extra')) && any(strcmp(name, {'sum', 'prod', 'cumsum'}))
      % Octave's own library asks for these.
      y = builtin(name, x, varargin{:}, flags{:});
      return
    end
    for flag = flags
      if ~any(strcmp(flag{1}, {'all', 'omitnan', 'includenan', 'double', 'default'}))
        grader_unsupported('%s with ''%s''', name, flag{1});
      end
    end
  end
  if any(strcmp(flags, 'double'))
    x = double(x);
  end
  if any(strcmp(flags, 'all')) || ~isempty(varargin) && numel(varargin{1}) > 1 && isequal(sort(varargin{1}), 1:ndims(x))
    [x, dim] = deal(x(:), 1);
  elseif isempty(varargin)
    if size_equal(x, []) && ~any(strcmp(name, {'min', 'max', 'cumsum'}))
      x = x(:);
    end
    dim = grader_first_dimension(x);
  elseif isscalar(varargin{1})
    dim = varargin{1};
  else
    grader_unsupported('%s over several dimensions', name);
  end
  absent = any(strcmp(flags, 'omitnan')) && isfloat(x);
  count = size(x, dim);
  if absent
    absent = isnan(x);
    count = sum(~absent, dim);
  end
  switch name
    case {'min', 'max'}
      [y, second] = extreme(name, x, first, dim, any(strcmp(flags, 'includenan')), isempty(varargin));
    case {'sum', 'cumsum', 'prod', 'any', 'all'}
      x(absent) = strcmp(name, 'prod');
      y = builtin(name, x, dim);
    case 'mean'
      y = total(x, absent, dim) ./ count;
    case 'rms'
      y = sqrt(total(abs(x) .^ 2, absent, dim) ./ count);
    case 'median'
      y = middle(x, count, dim, any(strcmp(flags, 'omitnan')));
    case 'mad'
      y = median(abs(x - median(x, dim, flags{:})), dim, flags{:});
    otherwise
      if ~isempty(first) && ~isscalar(first)
        grader_unsupported('%s with weights', name);
      elseif ~isempty(first) && first ~= 0 && first ~= 1
        error('MATLAB:var:invalidWgts', 'The weight must be 0, 1 or a vector. The dimension is the third input.');
      end
      second = total(x, absent, dim) ./ count;
      y = total(abs(x - second) .^ 2, absent, dim) ./ merge(count > 1 & ~any(first), count - 1, count);
      if strcmp(name, 'std')
        y = sqrt(y);
      end
  end
end

function y = total(x, absent, dim)
  if isinteger(x)
    x = double(x);
  end
  x(absent) = 0;
  y = builtin('sum', x, dim);
end

function [y, at] = extreme(name, x, other, dim, keeps_nan, may_pair)
  if ~isempty(other) && may_pair
    [y, at] = deal(builtin(name, x, other), []);
    y(keeps_nan & (isnan(x) | isnan(other))) = NaN;
    return
  end
  [y, at] = builtin(name, x, other, dim);
  if keeps_nan
    [spoiled, where] = builtin('max', isnan(x), [], dim);
    [y(spoiled), at(spoiled)] = deal(NaN, where(spoiled));
  end
end

function y = middle(x, count, dim, omits)
  % Sorting puts NaN last, so the middle of the first `count` is the median without them.
  if isempty(x)
    y = sum(x, dim) * NaN;
    return
  end
  x = sort(x + 0, dim);
  rank = reshape(1:size(x, dim), [ones(1, dim - 1), size(x, dim), 1]);
  outside = abs(rank - (count + 1) / 2) > 0.5 | false(size(x));
  y = cast(total(x, outside, dim) ./ sum(~outside, dim), class(x));
  y(~omits & any(isnan(x), dim)) = NaN;
end
