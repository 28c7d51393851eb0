function [N, C, S] = normalize(A, varargin)
  % Centres and scales the data, so that N is (A - C) ./ S.
  [varargin{:}] = grader_plain(varargin{:});
  dim = grader_first_dimension(A);
  if ~isempty(varargin) && isnumeric(varargin{1})
    [dim, varargin] = deal(varargin{1}, varargin(2:end));
  end
  if isempty(varargin)
    varargin = {'zscore'};
  end
  [C, S] = deal(0, 1);
  while ~isempty(varargin)
    [method, kind] = deal(lower(varargin{1}), []);
    varargin(1) = [];
    if ~isempty(varargin) && ~any(strcmpi(varargin(1), {'center', 'scale'}))
      [kind, varargin] = deal(varargin{1}, varargin(2:end));
    end
    switch method
      case 'zscore'
        is_robust = strcmpi(kind, 'robust');
        C = statistic(A, dim, merge(is_robust, 'median', 'mean'));
        S = statistic(A, dim, merge(is_robust, 'mad', kind), 'std');
      case 'medianiqr'
        [C, S] = deal(statistic(A, dim, 'median'), statistic(A, dim, 'iqr'));
      case 'center'
        C = statistic(A, dim, kind, 'mean');
      case 'scale'
        S = statistic(A, dim, kind, 'std');
      case 'norm'
        present = A;
        present(isnan(A)) = 0;
        S = vecnorm(present, [kind, 2](1), dim);
      case 'range'
        target = [kind(:)', 0, 1];
        [low, high] = bounds(A, dim);
        S = merge(high == low, 1, high - low) / (target(2) - target(1));
        C = low - target(1) * S;
      otherwise
        grader_unsupported('normalize with ''%s''', num2str(method));
    end
  end
  N = (A - C) ./ S;
end

function value = statistic(A, dim, kind, usual)
  if isempty(kind)
    kind = usual;
  end
  if isnumeric(kind)
    value = kind;
    return
  end
  switch lower(kind)
    case {'mean', 'median', 'mad'}
      value = grader_reduce(lower(kind), A, dim, 'omitnan');
    case 'std'
      value = std(A, 0, dim, 'omitnan');
    case 'iqr'
      value = iqr(A, dim);
    case 'first'
      index = repmat({':'}, 1, ndims(A));
      index{dim} = 1;
      value = A(index{:});
    otherwise
      grader_unsupported('normalize by ''%s''', kind);
  end
end
